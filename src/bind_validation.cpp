// Entry points for cross-validation.
#include "bind_convert.h"
#include "core/data/moments.h"
#include "core/search/validation.h"

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_draw_folds(int length, int fold_count, double seed) {
  Rcpp::IntegerVector codes(Rcpp::no_init(length));
  draw_folds(codes.begin(), length, fold_count, static_cast<std::uint64_t>(seed));
  return codes;
}

// The `errors` by row, and whether each fold `is_solved`. NULL if a sum overflows.
// [[Rcpp::export(rng = false)]]
SEXP cpp_compute_fold_errors(SEXP design, SEXP codes, int fold_count, bool is_forward,
                             SEXP workers) {
  const Design view = as_design(design);
  const Rcpp::RObject errors = allocate_uninitialized(view.rows);
  try {
    const std::vector<bool> is_solved =
        compute_fold_errors(view, as_column_view(codes).integer, fold_count, is_forward,
                            REAL(errors), as_workers(workers));
    return Rcpp::List::create(_["errors"] = errors, _["is_solved"] = is_solved);
  } catch (const NotFinite&) {
    return R_NilValue;
  }
}

// `weights` and `frequency` are doubles or NULL.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_sum_fold_errors(SEXP errors, SEXP response, SEXP weights, SEXP frequency, SEXP codes,
                               int fold_count) {
  const ErrorSums sums =
      sum_fold_errors(as_column_view(errors).real, as_column_view(response).real,
                      as_column_view(weights).real, as_column_view(frequency).real,
                      as_column_view(codes).integer, Rf_xlength(errors), fold_count);
  return Rcpp::List::create(_["cases"] = sums.cases, _["weights"] = sums.weights,
                            _["squares"] = sums.squares, _["total_square"] = sums.total_square);
}
