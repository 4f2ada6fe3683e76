// Entry points that pass over rows.
#include "bind_convert.h"
#include "core/inference/cluster_leverage.h"
#include "core/inference/nesting.h"
#include "core/inference/prediction.h"
#include "core/inference/robust.h"
#include "core/solver/estimator.h"
#include "core/solver/storage.h"

namespace {

double* get_data(SEXP vector, std::size_t offset = 0) {
  return Rf_isNull(vector) ? nullptr : REAL(vector) + offset;
}

// Runs solve(design, results), which fills the residuals and fitted values.
template <class Solve>
Rcpp::List solve_with_rows(SEXP design, SEXP names, SEXP shared_columns, const Workers& workers,
                           Solve solve) {
  const Design view = as_design(design);
  const Rcpp::RObject residuals = allocate_uninitialized(view.rows);
  const Rcpp::RObject fitted = allocate_uninitialized(view.rows);
  Fingerprints fingerprints = as_fingerprints(shared_columns);
  const Solution solution =
      solve(view, RowResults{get_data(residuals), get_data(fitted), &fingerprints});
  Rf_setAttrib(residuals, R_NamesSymbol, names);
  Rf_setAttrib(fitted, R_NamesSymbol, names);
  return Rcpp::List::create(_["report"] = build_report(solution, workers),
                            _["residuals"] = residuals, _["fitted"] = fitted,
                            _["fingerprints"] = fingerprints.finish(workers));
}

Rcpp::List from_meat(const Meat& meat) {
  return Rcpp::List::create(_["covariance"] = meat.covariance,
                            _["non_estimable"] = meat.non_estimable,
                            _["full_leverage_rows"] = from_indices(meat.full_leverage_rows));
}

}  // namespace

// NULL if a value is missing or infinite.
// [[Rcpp::export(rng = false)]]
SEXP cpp_estimate(SEXP design, SEXP names, SEXP shared_columns, bool need_total, SEXP workers) {
  const Workers pool = as_workers(workers);
  const auto solve = [&](const Design& view, const RowResults& out) {
    return estimate_in_memory(view, out, need_total, pool);
  };
  try {
    return solve_with_rows(design, names, shared_columns, pool, solve);
  } catch (const NotFinite&) {
    return R_NilValue;
  }
}

// The residuals and fitted values of a solution that came from the moments.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fill_rows(SEXP design, SEXP solution, SEXP names, SEXP workers) {
  const Workers pool = as_workers(workers);
  const auto solve = [&](const Design& view, const RowResults& out) {
    Solution result = as_solution(solution);
    const bool exact = result.residual_square == 0;
    fill_rows(view, result, out, pool);
    if (exact) result.residual_square = 0;
    return result;
  };
  return solve_with_rows(design, names, R_NilValue, pool, solve);
}

// `requested` names the outputs: "fit", "leverage", "std_error", "interval". With the last, `fit`
// is a matrix of fit, lower and upper.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_predict(SEXP design, SEXP solution, const std::vector<std::string>& requested,
                       double quantile, const Rcpp::NumericVector& noise, SEXP workers) {
  const auto is_requested = [&](const char* name) {
    return std::count(requested.begin(), requested.end(), name) > 0;
  };
  const Design view = as_design(design);
  const bool interval = is_requested("interval");
  Rcpp::RObject fit = allocate_uninitialized(view.rows * (interval ? 3 : 1), is_requested("fit"));
  const Rcpp::RObject leverage = allocate_uninitialized(view.rows, is_requested("leverage"));
  const Rcpp::RObject std_error = allocate_uninitialized(view.rows, is_requested("std_error"));
  const Predictions out{get_data(fit), get_data(leverage), get_data(std_error),
                        interval ? get_data(fit, view.rows) : nullptr,
                        interval ? get_data(fit, 2 * view.rows) : nullptr};
  const Indices non_estimable_rows =
      predict(view, as_solution(solution), {quantile, noise.begin(), noise.size() > 1}, out,
              as_workers(workers));
  mark_missing(fit);
  mark_missing(std_error);
  if (interval) fit.attr("dim") = Rcpp::Dimension(view.rows, 3);
  return Rcpp::List::create(_["fit"] = fit, _["leverage"] = leverage, _["std_error"] = std_error,
                            _["non_estimable_rows"] = from_indices(non_estimable_rows));
}

// `joint_design` is NULL if `small_indices` are augmented columns of the large model.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_compare_nested(SEXP small, SEXP large, SEXP joint_design, SEXP small_indices,
                              SEXP workers) {
  const Workers pool = as_workers(workers);
  std::optional<Moments> moments;
  if (!Rf_isNull(joint_design)) {
    const Design design = as_design(joint_design);
    moments = accumulate_moments(design, true, pool);
    set_rounding(*moments, build_rounding(design, summarize_inputs(design, pool)));
  }
  const Comparison comparison = compare_nested(as_solution(small), as_solution(large), moments,
                                               as_indices(small_indices), pool);
  return Rcpp::List::create(
      _["outside"] = comparison.outside ? static_cast<int>(*comparison.outside) + 1 : 0,
      _["extra_norm"] = comparison.extra_norm, _["directions"] = comparison.directions,
      _["statistic"] = from_doubles({comparison.statistic}));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_compute_row_meat(SEXP design, SEXP solution, SEXP residuals, SEXP frequency,
                                int power, SEXP workers) {
  return from_meat(compute_row_meat(
      {as_design(design), as_solution(solution), get_data(residuals), as_workers(workers)},
      as_column_view(frequency).real, power));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_compute_cluster_meat(SEXP design, SEXP solution, SEXP residuals, SEXP cluster,
                                    int count, SEXP workers) {
  return from_meat(compute_cluster_meat(
      {as_design(design), as_solution(solution), get_data(residuals), as_workers(workers)},
      as_column_view(cluster).integer, count));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_compute_lagged_meat(SEXP design, SEXP solution, SEXP residuals, int lag, SEXP unit,
                                   SEXP period, SEXP cell, SEXP workers) {
  const TimeIndex cells{INTEGER_RO(unit), INTEGER_RO(period),
                        static_cast<std::size_t>(Rf_xlength(period))};
  return from_meat(compute_lagged_meat(
      {as_design(design), as_solution(solution), get_data(residuals), as_workers(workers)}, lag,
      cells, as_column_view(cell).integer));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_sum_cluster_leverages(SEXP design, SEXP solution, SEXP cluster, int cluster_count,
                                     SEXP workers) {
  const ClusterLeverages result =
      sum_cluster_leverages(as_design(design), as_solution(solution),
                            as_column_view(cluster).integer, cluster_count, as_workers(workers));
  return Rcpp::List::create(_["sums"] = result.sums,
                            _["indicator_clusters"] = from_indices(result.indicator_clusters),
                            _["indicator_directions"] = result.indicator_directions);
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_compute_multiplied_gram(SEXP design, SEXP solution, SEXP multipliers,
                                                SEXP workers) {
  return compute_multiplied_gram(as_design(design), as_solution(solution),
                                 as_column_view(multipliers).real, as_workers(workers));
}
