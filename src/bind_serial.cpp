// Entry points for errors in time order.
#include "bind_convert.h"
#include "core/inference/durbin_watson.h"
#include "core/inference/serial.h"
#include "core/solver/whitening.h"

namespace {

arma::uvec as_row_vector(SEXP indices) {
  return arma::conv_to<arma::uvec>::from(as_indices(indices));
}

// The orthonormal basis of the weighted model columns, followed by the `residuals`, if any.
arma::mat build_serial_columns(SEXP design, SEXP solution, SEXP residuals, const Workers& workers) {
  const Design rows = as_design(design);
  const Solution solved = as_solution(solution);
  const bool has_residuals = residuals != R_NilValue;
  arma::mat columns(rows.rows, solved.rank() + (has_residuals ? 1 : 0), arma::fill::none);
  write_whitened(rows, solved, columns.memptr(), workers);
  if (has_residuals) columns.col(solved.rank()) = arma::vec(as_doubles(residuals));
  return columns;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_estimate_autoregression(SEXP design, SEXP solution, SEXP residuals, SEXP pairs,
                                       bool keeps_first, SEXP workers) {
  const Workers team = as_workers(workers);
  const Autoregression result = estimate_autoregression(
      build_serial_columns(design, solution, residuals, team),
      as_row_vector(get_field(pairs, "rows")), as_row_vector(get_field(pairs, "previous")),
      arma::vec(as_doubles(get_field(pairs, "gaps"))), keeps_first, team);
  return Rcpp::List::create(_["rho"] = result.rho, _["iterations"] = result.iterations,
                            _["has_converged"] = result.has_converged);
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_compute_break_squares(SEXP design, SEXP solution, SEXP residuals,
                                              SEXP order, SEXP counts, SEXP workers) {
  const Workers team = as_workers(workers);
  return arma::conv_to<std::vector<double>>::from(
      compute_break_squares(build_serial_columns(design, solution, residuals, team),
                            as_row_vector(order), as_row_vector(counts) + 1, team));
}

// [[Rcpp::export(rng = false)]]
double cpp_compute_crossing_probability(double radius, double dimension, double duration) {
  return compute_crossing_probability(radius, dimension, duration);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_describe_durbin_watson(SEXP design, SEXP solution, SEXP pairs, double df, bool exact,
                                      SEXP workers) {
  const Workers team = as_workers(workers);
  const DurbinWatsonNull result =
      describe_durbin_watson(build_serial_columns(design, solution, R_NilValue, team),
                             as_row_vector(get_field(pairs, "rows")),
                             as_row_vector(get_field(pairs, "previous")), df, exact, team);
  return Rcpp::List::create(_["mean"] = result.mean, _["variance"] = result.variance,
                            _["eigenvalues"] = result.eigenvalues);
}

// [[Rcpp::export(rng = false)]]
double cpp_compute_ratio_probability(SEXP eigenvalues, double ratio) {
  return compute_ratio_probability(as_doubles(eigenvalues), ratio);
}

// The Durbin-Watson statistic over the pairs of `rows` and `previous` rows, counted from 1. The
// residuals are scaled first, so that their squares neither overflow nor underflow.
// [[Rcpp::export(rng = false)]]
double cpp_compute_durbin_watson(const Rcpp::NumericVector& residuals,
                                 const Rcpp::IntegerVector& rows,
                                 const Rcpp::IntegerVector& previous) {
  double scale = 0;
  for (const double residual : residuals) scale = std::max(scale, std::abs(residual));
  long double total = 0;
  for (const double residual : residuals) total += (residual / scale) * (residual / scale);
  long double differences = 0;
  const double* values = residuals.begin();
  const int* earlier = previous.begin();
  for (const int row : rows) {
    const double difference = values[row - 1] / scale - values[*earlier++ - 1] / scale;
    differences += difference * difference;
  }
  return static_cast<double>(differences) / static_cast<double>(total);
}

// x + multiplier * (x - x[previous, ]) for a vector or matrix of doubles.
// [[Rcpp::export(rng = false)]]
SEXP cpp_add_differences(SEXP x, SEXP previous, SEXP multiplier) {
  const std::size_t rows = Rf_xlength(previous);
  const std::size_t length = Rf_xlength(x);
  const int* earlier = INTEGER_RO(previous);
  const double* factors = REAL_RO(multiplier);
  const Rcpp::RObject result = allocate_uninitialized(length);
  for (std::size_t start = 0; start < length; start += rows) {
    const double* column = REAL_RO(x) + start;
    double* out = REAL(result) + start;
    for (std::size_t i = 0; i < rows; ++i) {
      out[i] = column[i] + factors[i] * (column[i] - column[earlier[i] - 1]);
    }
  }
  Rf_setAttrib(result, R_DimSymbol, Rf_getAttrib(x, R_DimSymbol));
  return result;
}

// A column for each shift s from -`max_shift` to `max_shift`: the number of rows i where
// x[i + s] equals y[i], and the number where neither is missing.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerMatrix cpp_count_shifted_matches(const std::vector<double>& x,
                                              const std::vector<double>& y, int max_shift) {
  const auto length = static_cast<int>(x.size());
  Rcpp::IntegerMatrix result(2, 2 * max_shift + 1);
  for (int shift = -max_shift; shift <= max_shift; ++shift) {
    int matches = 0;
    int total = 0;
    for (int i = std::max(0, -shift); i < std::min(length, length - shift); ++i) {
      matches += static_cast<int>(x[i + shift] == y[i]);
      total += static_cast<int>(!std::isunordered(x[i + shift], y[i]));
    }
    result(0, shift + max_shift) = matches;
    result(1, shift + max_shift) = total;
  }
  return result;
}
