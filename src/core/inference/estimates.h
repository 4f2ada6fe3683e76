// Estimates, standard errors and tests from a solution, in the user's units and by model column.
#pragma once

#include <vector>

#include "core/solver/solution.h"

namespace leastsq {

struct Estimates {
  std::vector<double> coefficients;  // NaN where aliased.
  std::vector<double> std_errors;
  double model_square;  // The regression sum of squares, from its own quadratic form.
  double model_df;
  double r_squared;  // NaN if the response is constant.
  double adj_r_squared;
  double statistic;  // The overall F. NaN if the restrictions exclude the model without slopes.
};

Estimates compute_estimates(const Solution& solution, const Workers& workers);

// The covariance of the coefficients, or if `unscaled` the inverse of X'WX. NaN where aliased.
std::vector<double> compute_covariance(const Solution& solution, bool unscaled,
                                       const Workers& workers);

// The square roots of the diagonal of the inverse of X'WX, by kept column.
std::vector<double> compute_unscaled_errors(const Solution& solution);

// The standard error of each column of `directions`, as a function of Z'y.
std::vector<double> compute_std_errors(const Solution& solution,
                                       const DoubleDoubleMatrix& directions,
                                       const Workers& workers);

// F for the hypothesis that Z'y has mean 0 along orthonormal `directions`, given its observed
// `distance` along them.
double compute_wald_statistic(const Solution& solution, const DoubleDoubleMatrix& directions,
                              const DoubleDoubleMatrix& distance, const Workers& workers);

// The model columns and the response in Z coordinates, with one more row for the residual: least
// squares on this small matrix, of the scaled columns, is least squares on the data.
DoubleDoubleMatrix compress_data(const Solution& solution);

}  // namespace leastsq
