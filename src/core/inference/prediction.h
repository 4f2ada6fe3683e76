// Predictions with their standard errors and intervals, in one pass over any rows.
#pragma once

#include <vector>

#include "core/data/design.h"
#include "core/solver/solution.h"

namespace leastsq {

// Arrays with an entry per row, to fill; null when not requested. NaN where a value is missing.
struct Predictions {
  double* fit = nullptr;
  double* leverage = nullptr;  // x' inverse(X'WX) x
  double* std_error = nullptr;
  double* lower = nullptr;  // With `upper`.
  double* upper = nullptr;
};

// The half-width is quantile * sqrt(std_error^2 + noise^2).
struct Interval {
  double quantile = 0;
  const double* noise = nullptr;  // One value, or one per row.
  bool noise_by_row = false;
};

// Returns the rows, counted from 0, that violate a relation among the fitted columns. They get NaN.
Indices predict(const Design& design, const Solution& solution, const Interval& interval,
                const Predictions& out, const Workers& workers);

}  // namespace leastsq
