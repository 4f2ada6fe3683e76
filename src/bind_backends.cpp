// Entry points for data that is not in memory: see R/backend-partial.R.
#include "bind_convert.h"
#include "core/inference/robust.h"
#include "core/solver/preconditioner.h"
#include "core/solver/refinement.h"
#include "core/solver/storage.h"

// `total`, which may be NULL, with a batch's rows added. NULL if a value is not finite.
// [[Rcpp::export(rng = false)]]
SEXP cpp_add_moments(SEXP total, SEXP design, SEXP workers) {
  try {
    const Moments part = accumulate_moments(as_design(design), true, as_workers(workers));
    return from_moments(Rf_isNull(total) ? part : merge_moments(as_moments(total), part));
  } catch (const NotFinite&) {
    return R_NilValue;
  }
}

// Between some augmented columns of `a` and as many of `b`.
// [[Rcpp::export(rng = false)]]
double cpp_compute_discrepancy(SEXP a, SEXP a_columns, SEXP b, SEXP b_columns) {
  return compute_discrepancy(as_moments(a).select(as_indices(a_columns)),
                             as_moments(b).select(as_indices(b_columns)));
}

// The argument of set_rounding(). Each input of `design` has the 4 values of its InputSummary.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_build_rounding(SEXP design) {
  const Design view = as_design(design);
  std::vector<InputSummary> summaries;
  for (const ColumnView input : list_inputs(view)) {
    const double* x = input.real;
    summaries.push_back(input.empty() ? InputSummary{} : InputSummary{x[0], x[1], x[2], x[3]});
  }
  return from_double_double(build_rounding(view, summaries));
}

// for_each_batch(visitor) is an R function that calls cpp_visit_batch() on each batch's design.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_solve_batches(SEXP moments, bool intercept, double response_norm,
                             SEXP for_each_batch, SEXP workers) {
  const Workers pool = as_workers(workers);
  const Moments total = as_moments(moments);
  const auto call_backend = [&](const BatchVisitor& visit) {
    const Rcpp::Function run_pass(for_each_batch);
    run_pass(Rcpp::XPtr<BatchVisitor>(const_cast<BatchVisitor*>(&visit), false));
  };
  RowPasses passes = make_row_passes(call_backend, pool);
  passes.response_norm = response_norm * total.scale.back();
  Solution solution = solve_and_refine(total, intercept, passes, pool);
  finalize_sums_of_squares(solution, *passes.response_norm);
  return build_report(solution, pool);
}

// `visitor` is valid only during the call of for_each_batch() that received it.
// [[Rcpp::export(rng = false)]]
void cpp_visit_batch(SEXP visitor, SEXP design) {
  (*Rcpp::XPtr<BatchVisitor>(visitor))(as_design(design));
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_compute_residuals(SEXP design, SEXP solution, SEXP workers) {
  const Design view = as_design(design);
  std::vector<double> residuals(view.rows);
  std::vector<double> fitted(view.rows);
  const Solution fit = as_solution(solution);
  if (fit.residual_square > 0) {
    compute_residual_sums(view, fit, {residuals.data(), fitted.data()}, as_workers(workers));
  }
  return residuals;
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_sum_cluster_scores(SEXP design, SEXP solution, SEXP residuals, SEXP cluster,
                                           int count, SEXP workers) {
  return sum_cluster_scores({as_design(design), as_solution(solution),
                             as_column_view(residuals).real, as_workers(workers)},
                            as_column_view(cluster).integer, count);
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_sum_outer_products(SEXP scores, int rank) {
  return sum_outer_products(as_column_view(scores).real, rank, Rf_ncols(scores));
}

namespace {

DoubleDoubleMatrix as_double_double_matrix(SEXP matrix) {
  return to_double_double(as_column_view(matrix).real, Rf_nrows(matrix), Rf_ncols(matrix));
}

Preconditioner as_preconditioner(SEXP preconditioner) {
  const std::vector<double> scale = as_doubles(get_field(preconditioner, "scale"));
  return {{as_column_view(get_field(preconditioner, "shifts")).real, scale.size()},
          {as_column_view(get_field(preconditioner, "residuals")).real, scale.size()},
          scale,
          as_double_double(get_field(preconditioner, "rounding"))};
}

}  // namespace

// The model columns' values by cell, times `factors` and summed.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_combine_cells(SEXP cells, const std::vector<double>& factors) {
  return combine_cells(as_design(cells), factors);
}

// `sums` has a row per cell. `parts` and `pairs` count from 1, and are 0 for none.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_compute_cell_gram(SEXP cells, SEXP sums, SEXP parts, SEXP pairs) {
  return compute_cell_gram(as_design(cells),
                           {as_column_view(sums).real, as_column_view(pairs).integer,
                            static_cast<std::size_t>(Rf_nrows(pairs))},
                           Rcpp::as<std::vector<int>>(parts));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_update_preconditioner(SEXP gram, SEXP preconditioner, SEXP inexact, double rows,
                                     SEXP workers) {
  const PreconditionerUpdate update =
      update_preconditioner(as_double_double_matrix(gram), as_preconditioner(preconditioner),
                            Rcpp::as<std::vector<bool>>(inexact), rows, as_workers(workers));
  return Rcpp::List::create(_["columns"] = from_indices(update.columns),
                            _["residuals"] = update.residuals, _["error"] = update.error,
                            _["near_dependence"] = update.near_dependence);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_solve_preconditioned(SEXP gram, SEXP preconditioner, double cases, bool intercept,
                                    double response_norm, SEXP workers) {
  const Workers pool = as_workers(workers);
  Solution solution = solve_preconditioned(
      as_double_double_matrix(gram), as_preconditioner(preconditioner), cases, intercept, pool);
  finalize_sums_of_squares(solution, response_norm / solution.length(1));
  return build_report(solution, pool);
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_express_residual(SEXP solution, SEXP preconditioner) {
  return express_residual(as_solution(solution), as_preconditioner(preconditioner));
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_whiten_preconditioned(SEXP gram, SEXP preconditioner, SEXP solution) {
  return whiten_preconditioned(as_double_double_matrix(gram), as_preconditioner(preconditioner),
                               as_solution(solution));
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_express_directions(SEXP directions, SEXP solution, SEXP preconditioner) {
  return express_directions(as_doubles(directions), as_solution(solution),
                            as_preconditioner(preconditioner));
}
