// Entry points of regularization. R/regularize-fit.R makes the list `problem`.
#include "bind_convert.h"
#include "core/penalty/active_set.h"
#include "core/penalty/path.h"

namespace {

penalty::Settings as_penalty_settings(SEXP problem, const Moments& moments, SEXP lambda) {
  return {Rf_asReal(get_field(problem, "alpha")), as_doubles(lambda),
          as_indices(get_field(problem, "unpenalized")),
          Rf_asLogical(get_field(problem, "intercept")) == TRUE, moments.scale};
}

Rcpp::NumericMatrix from_path_matrix(const arma::mat& values) {
  return {static_cast<int>(values.n_rows), static_cast<int>(values.n_cols), values.begin()};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
double cpp_compute_max_lambda(SEXP problem) {
  const Moments moments = as_moments(get_field(problem, "moments"));
  const penalty::Settings settings = as_penalty_settings(problem, moments, Rcpp::NumericVector());
  return penalty::compute_max_lambda({moments.sums, settings.intercept}, settings);
}

// `df` and the training `mse` are valid only if `needs_df`. This function and the next return NULL
// if the solver does not converge.
// [[Rcpp::export(rng = false)]]
SEXP cpp_solve_penalty_path(SEXP problem, SEXP lambda, bool needs_df, SEXP workers) try {
  const Moments moments = as_moments(get_field(problem, "moments"));
  penalty::Settings settings = as_penalty_settings(problem, moments, lambda);
  settings.needs_df = needs_df;
  penalty::Correlations correlations(moments.sums, settings.intercept);
  const penalty::Path path = penalty::solve_path(correlations, settings, as_workers(workers).poll);
  arma::vec mse;
  if (needs_df) mse = penalty::compute_mean_squares(moments.sums, correlations, path, settings);
  return Rcpp::List::create(_["coefficients"] = from_path_matrix(path.coefficients),
                            _["standardized"] = from_path_matrix(path.standardized),
                            _["df"] = path.df, _["mse"] = flatten(mse));
} catch (const penalty::NotConverged&) {
  return R_NilValue;
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_cross_validate_path(SEXP problem, SEXP lambda, SEXP design, SEXP weights,
                             const Rcpp::IntegerVector& folds, bool is_ordered, SEXP workers) try {
  const Moments moments = as_moments(get_field(problem, "moments"));
  const auto count = static_cast<std::size_t>(*std::max_element(folds.begin(), folds.end()));
  return from_path_matrix(penalty::cross_validate_path(
      as_design(design), moments, arma::vec(as_doubles(weights)),
      {folds.begin(), count, is_ordered}, as_penalty_settings(problem, moments, lambda),
      as_workers(workers)));
} catch (const penalty::NotConverged&) {
  return R_NilValue;
}
