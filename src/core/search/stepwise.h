// Forward, backward and stepwise selection.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "core/numeric/workers.h"
#include "core/search/projection.h"

namespace leastsq::search {

enum class Criterion : unsigned char { kPValue, kAdjustedRSquared, kAic, kBic, kCp };

struct StepRule {
  bool may_add;  // If not, the search starts from all the terms, and otherwise from those kept.
  bool may_remove;
  Criterion criterion;
  double enter;
  double remove;
  double observations;
  double absorbed_df;
  // The logarithm of the upper tail of F, which ranks p-values too small for a double.
  std::function<double(double statistic, double df, double residual_df)> log_p_value;
};

// A term's partial F test in the larger of the two models that the step lies between.
struct Step {
  std::size_t term;
  bool added;
  double df;
  double statistic;
  double p_value;
  Terms model;  // After the step, in order.
};

// Every model on the path satisfies the hierarchy principle, and none occurs twice.
std::vector<Step> select_stepwise(const Candidates& candidates, const StepRule& rule,
                                  const Workers& workers);

}  // namespace leastsq::search
