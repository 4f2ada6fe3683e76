// Errors in time order: AR(1) estimation and the search for a structural break.
#pragma once

#include "core/numeric/algebra.h"

namespace leastsq {

// In this file, `columns` is an orthonormal basis of the model columns, followed by the
// least-squares residuals.

struct Autoregression {
  double rho;
  int iterations;
  bool has_converged;
};

// Iterated feasible GLS. Row `rows[i]` follows row `previous[i]` of its unit by `gaps[i]` periods.
// The other rows start a unit, and are used only if `keeps_first`. Stops once |rho| >= 1.
Autoregression estimate_autoregression(const arma::mat& columns, const arma::uvec& rows,
                                       const arma::uvec& previous, const arma::vec& gaps,
                                       bool keeps_first, const Workers& workers);

// The decrease in the residual sum of squares when the first `counts[i]` rows of `order` have their
// own coefficients. `counts` is increasing. NaN where a regime's columns are linearly dependent.
arma::vec compute_break_squares(const arma::mat& columns, const arma::uvec& order,
                                const arma::uvec& counts, const Workers& workers);

// The probability that the norm of a stationary Ornstein-Uhlenbeck process of `dimension`
// components, with autocorrelation exp(-t / 2), starts below `radius` and reaches it in `duration`.
double compute_crossing_probability(double radius, double dimension, double duration);

}  // namespace leastsq
