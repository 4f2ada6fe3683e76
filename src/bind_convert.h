// Conversions between R's lists and the core's types. R/schema-design.R makes a design's list.
#pragma once

#include <Rcpp/Lightest>

#include "core/data/design.h"
#include "core/data/fingerprint.h"
#include "core/solver/solution.h"

namespace leastsq {

// An element of a list, or NULL.
SEXP get_field(SEXP list, const char* name);

// The results point into the R objects, which the caller keeps alive.
ColumnView as_column_view(SEXP vector, std::size_t offset = 0);
Design as_design(SEXP design);
// The coefficients, if there are any, must be for a design of this `width`; 0 ignores them.
Effects as_effects(SEXP effects, std::size_t width);
Fingerprints as_fingerprints(SEXP columns);
Workers as_workers(SEXP workers);

// An array of the high parts and then the low parts. NULL is an empty matrix.
DoubleDoubleMatrix as_double_double(SEXP array);
Rcpp::NumericVector from_double_double(const DoubleDoubleMatrix& matrix);
Moments as_moments(SEXP moments);
Rcpp::List from_moments(const Moments& moments);
Solution as_solution(SEXP solution);
Rcpp::List from_solution(const Solution& solution);
// The solution with its estimates and statistics; see R/fit-object.R.
Rcpp::List build_report(const Solution& solution, const Workers& workers);

std::vector<double> as_doubles(SEXP vector);
// The threads that fill the vector also take its page faults. NULL unless `is_requested`.
Rcpp::RObject allocate_uninitialized(std::size_t length, bool is_requested = true);
// NaN becomes NA.
Rcpp::NumericVector from_doubles(const std::vector<double>& values);
void mark_missing(SEXP vector);
// Indices are 1-based in R and 0-based in the core.
Indices as_indices(SEXP vector);
Rcpp::IntegerVector from_indices(const Indices& indices);

}  // namespace leastsq

// Rcpp exports only functions in the global namespace.
using namespace leastsq;  // NOLINT(google-build-using-namespace)
using Rcpp::_;
