// Entry points for reading and checking a fit.
#include "bind_convert.h"
#include "core/inference/box_cox.h"
#include "core/inference/collinearity.h"
#include "core/inference/durbin_watson.h"
#include "core/inference/replicates.h"
#include "core/solver/whitening.h"

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_test_durbin_watson(SEXP design, SEXP solution, SEXP residuals, bool exact,
                                  SEXP workers) {
  const DurbinWatson result =
      test_durbin_watson(as_design(design), as_solution(solution), as_column_view(residuals).real,
                         exact, as_workers(workers));
  return Rcpp::List::create(_["statistic"] = result.statistic, _["mean"] = result.mean,
                            _["variance"] = result.variance, _["lower_tail"] = result.lower_tail);
}

// sqrt(W) Z: an orthonormal basis of the weighted model columns.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_whiten_rows(SEXP design, SEXP solution, SEXP workers) {
  const Design rows = as_design(design);
  const Solution solved = as_solution(solution);
  Rcpp::NumericMatrix basis(static_cast<int>(rows.rows), static_cast<int>(solved.rank()));
  write_whitened(rows, solved, basis.begin(), as_workers(workers));
  return basis;
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_compute_box_cox_squares(SEXP design, SEXP solution, SEXP log_response,
                                                SEXP powers, SEXP workers) {
  return compute_box_cox_squares(as_design(design), as_solution(solution),
                                 as_column_view(log_response).real, as_doubles(powers),
                                 as_workers(workers));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_split_residuals(SEXP design, SEXP residuals, SEXP workers) {
  const Replicates result =
      split_residuals(as_design(design), as_column_view(residuals).real, as_workers(workers));
  return Rcpp::List::create(_["groups"] = result.groups, _["within"] = result.within,
                            _["between"] = result.between);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_summarize_columns(SEXP moments) {
  const ColumnSummary result = summarize_columns(as_moments(moments));
  return Rcpp::List::create(_["means"] = result.means,
                            _["deviations"] = from_doubles(result.deviations),
                            _["correlations"] = from_doubles(result.correlations));
}

// `terms` has each term's augmented columns.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_compute_variance_inflation(SEXP solution, const Rcpp::List& terms, bool centred,
                                          SEXP workers) {
  std::vector<Indices> columns;
  for (SEXP term : terms) columns.push_back(as_indices(term));
  std::vector<double> logs;
  std::vector<int> df;
  for (const Inflation& result :
       compute_variance_inflation(as_solution(solution), columns, centred, as_workers(workers))) {
    logs.push_back(result.log_factor);
    df.push_back(static_cast<int>(result.df));
  }
  return Rcpp::List::create(_["log_factor"] = logs, _["df"] = df);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_decompose_variance(SEXP solution, SEXP workers) {
  const Spectrum result = decompose_variance(as_solution(solution), as_workers(workers));
  return Rcpp::List::create(_["singular_values"] = result.singular_values,
                            _["proportions"] = result.proportions);
}
