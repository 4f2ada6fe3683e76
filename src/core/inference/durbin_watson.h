// Durbin and Watson's test for errors that are correlated in row order.
#pragma once

#include "core/data/design.h"
#include "core/numeric/algebra.h"
#include "core/solver/solution.h"

namespace leastsq {

struct DurbinWatson {
  double statistic;
  // The statistic's mean and variance for this design, if the errors are independent and normal.
  double mean;
  double variance;
  double lower_tail;  // The exact lower-tail probability; NaN unless `exact`.
};

// Requires positive weights and at least two residual degrees of freedom. `residuals` are
// times the root of the weights. The exact tail costs rows^3; the rest is one pass.
DurbinWatson test_durbin_watson(const Design& design, const Solution& solution,
                                const double* residuals, bool exact, const Workers& workers);

struct DurbinWatsonNull {
  double mean;
  double variance;
  std::vector<double> eigenvalues;  // On the space of the residuals; empty unless `exact`.
};

// The null distribution if only the pairs (`rows[i]`, `previous[i]`) are consecutive, as with gaps
// or units. `basis` is an orthonormal basis of the weighted model columns.
DurbinWatsonNull describe_durbin_watson(const arma::mat& basis, const arma::uvec& rows,
                                        const arma::uvec& previous, double df, bool exact,
                                        const Workers& workers);

// The probability that a Durbin-Watson statistic with these `eigenvalues` is below `ratio`.
double compute_ratio_probability(const std::vector<double>& eigenvalues, double ratio);

}  // namespace leastsq
