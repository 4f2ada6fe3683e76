// Ridge, lasso and elastic net over a sequence of penalties, and their cross-validation.
#pragma once

#include "core/penalty/correlations.h"

namespace leastsq::penalty {

struct Settings {
  double alpha = 1;
  std::vector<double> lambdas;  // Decreasing, in the data's units.
  Indices unpenalized;          // Counted from the first predictor.
  bool intercept = true;
  std::vector<double> scale;  // Moments::scale.
  bool needs_df = false;
};

// A column or an entry per lambda.
struct Path {
  arma::mat standardized;  // The predictors' coefficients, for a standardized response.
  arma::mat coefficients;  // By augmented column, in the data's units.
  std::vector<double> df;  // The effective number of coefficients, if Settings::needs_df.
};

struct Folds {
  const int* codes;  // By design row, counted from 1.
  std::size_t count;
  bool is_ordered;  // Whether only earlier folds train a fold. The first is then not tested.
};

// The smallest lambda at which the lasso sets every penalized coefficient to 0.
double compute_max_lambda(Correlations correlations, const Settings& settings);

// `poll` gets the fraction done. For alpha = 0 this calls LAPACK, so it must not run on a thread.
Path solve_path(Correlations& correlations, const Settings& settings,
                const std::function<void(double)>& poll);

// The weighted mean squared error by lambda, on the rows that have these `sums`.
arma::vec compute_mean_squares(const DoubleDoubleMatrix& sums, const Correlations& correlations,
                               const Path& path, const Settings& settings);

// The test errors, lambdas by folds. Each training set is standardized separately. `weights` is by
// design row, and `moments` are those of all rows.
arma::mat cross_validate_path(const Design& design, const Moments& moments,
                              const arma::vec& weights, const Folds& folds,
                              const Settings& settings, const Workers& workers);

}  // namespace leastsq::penalty
