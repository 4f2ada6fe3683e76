// The precision in which the inputs were stored, inferred from their values. A linear relation that
// holds to that precision is exact. An input is one column of numbers that the design reads.
#pragma once

#include <vector>

#include "core/solver/solution.h"

namespace leastsq {

// Whether a kept column, or the constant of a model without an intercept, is so near the span of
// the other columns that the storage precision could decide the rank. Only then is it measured.
bool has_near_dependence(const Solution& solution);

// Every factor of every column, each followed by its arguments. An input may occur more than once.
std::vector<ColumnView> list_inputs(const Design& design);

// The values of one input. build_summary_sql() in R/backend-sql-storage.R computes the same.
struct InputSummary {
  double code = 0;  // The largest storage code: a format number plus the relative error in it.
  double count = 0;
  double sum = 0;
  double square_sum = 0;

  void merge(const InputSummary& other);
};

// One pass over the rows of positive weight, with a result for each of list_inputs().
std::vector<InputSummary> summarize_inputs(const Design& design, const Workers& workers);

// The matrix for set_rounding(). It reads no rows of `design`.
DoubleDoubleMatrix build_rounding(const Design& design, const std::vector<InputSummary>& summaries);

// Sets Moments::rounding. A column that is a scaled product of two others, such as a stored square,
// takes their errors, and keeps its own only if it was rounded again.
void set_rounding(Moments& moments, DoubleDoubleMatrix rounding);

// Whether a kept column is aliased under Moments::rounding, so that the solution is out of date.
bool has_rounded_relation(const Solution& solution);

}  // namespace leastsq
