// The sampling error of a standardized coefficient, by the delta method.
#pragma once

#include "core/data/design.h"
#include "core/inference/rescaling.h"

namespace leastsq {

// To first order, the error of a standardized coefficient times the response's standard deviation
// is the weighted mean of the sum of two scores by row.
struct StandardizedScores {
  double* coefficients;  // From the error in the coefficients.
  double* scales;        // From the error in the means and standard deviations.
};

// Fills `out` for the model column `column`. Returns the standard error that the error in the
// coefficients alone would give, by the solution's covariance.
double compute_standardized_scores(const Design& design, const Solution& solution,
                                   const double* residuals, const Standardization& standardization,
                                   std::size_t column, const StandardizedScores& out,
                                   const Workers& workers);

}  // namespace leastsq
