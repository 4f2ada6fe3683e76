// Entry points for descriptive statistics.
#include "bind_convert.h"
#include "core/data/ranges.h"

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_compute_design_moments(SEXP design, SEXP workers) {
  return from_moments(accumulate_moments(as_design(design), false, as_workers(workers)));
}

// By augmented column.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_compute_column_ranges(SEXP design, SEXP workers) {
  const ColumnRanges ranges = compute_column_ranges(as_design(design), as_workers(workers));
  return Rcpp::List::create(_["min"] = ranges.minima, _["max"] = ranges.maxima);
}
