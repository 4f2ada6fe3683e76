// Entry points for many fits in one call: by group, and by response.
#include "bind_convert.h"
#include "core/inference/group_fits.h"
#include "core/inference/responses.h"

namespace {

Rcpp::NumericMatrix make_missing_matrix(std::size_t rows, std::size_t columns) {
  Rcpp::NumericMatrix result(Rcpp::no_init(static_cast<int>(rows), static_cast<int>(columns)));
  std::fill(result.begin(), result.end(), NA_REAL);
  return result;
}

// Runs fill(estimates), and returns its matrices.
template <class Fill>
Rcpp::List collect_group_estimates(std::size_t group_count, std::size_t term_count, Fill fill) {
  Rcpp::NumericMatrix coefficients = make_missing_matrix(group_count, term_count);
  Rcpp::NumericMatrix std_errors = make_missing_matrix(group_count, term_count);
  Rcpp::NumericMatrix statistics =
      make_missing_matrix(group_count, GroupEstimates::kStatisticCount);
  fill(GroupEstimates{group_count, coefficients.begin(), std_errors.begin(), statistics.begin()});
  for (SEXP matrix : {SEXP(coefficients), SEXP(std_errors), SEXP(statistics)}) mark_missing(matrix);
  return Rcpp::List::create(_["coefficients"] = coefficients, _["std_errors"] = std_errors,
                            _["statistics"] = statistics);
}

}  // namespace

// The groups whose last value of `x` is the sum of the others, and larger than their first four.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_find_total_groups(SEXP x, SEXP codes, int group_count) {
  struct Summary {
    double count, sum, last, largest;
  };
  std::vector<Summary> summaries(group_count);
  const ColumnView view = as_column_view(x);
  const int* code = as_column_view(codes).integer;
  for (R_xlen_t i = 0, length = Rf_xlength(x); i < length; ++i) {
    const bool is_missing =
        view.real != nullptr ? std::isnan(view.real[i]) : view.integer[i] == kMissingInteger;
    if (code[i] == kMissingInteger || is_missing) continue;
    Summary& summary = summaries[code[i] - 1];
    summary.last = view.real != nullptr ? view.real[i] : view.integer[i];
    summary.sum += summary.last;
    if (++summary.count <= 4) summary.largest = std::max(summary.largest, std::abs(summary.last));
  }
  Indices result;
  for (int group = 0; group < group_count; ++group) {
    const auto [count, sum, last, largest] = summaries[group];
    if (std::abs(last) > largest && std::abs(sum - 2 * last) < 1e-7 * std::abs(last))
      result.push_back(group);
  }
  return from_indices(result);
}

// `codes` is by row of the design, and `frequency` by row of its columns.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_estimate_groups(SEXP design, SEXP codes, int group_count, SEXP frequency,
                               SEXP workers) {
  const Design view = as_design(design);
  return collect_group_estimates(
      group_count, view.width - (view.intercept ? 0 : 1), [&](const GroupEstimates& out) {
        estimate_groups(view, as_column_view(codes).integer, as_column_view(frequency), out,
                        as_workers(workers));
      });
}

// A matrix of the residuals and the fitted values.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_fill_group_rows(SEXP design, SEXP codes, int group_count, SEXP frequency,
                                        SEXP workers) {
  const Design view = as_design(design);
  Rcpp::NumericMatrix result = make_missing_matrix(view.rows, 2);
  fill_group_rows(view, as_column_view(codes).integer, group_count, as_column_view(frequency),
                  result.begin(), result.begin() + view.rows, as_workers(workers));
  return result;
}

// Adds a batch's sums to `total`, which is NULL or a matrix with a column of double-doubles per
// group.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_add_group_moments(SEXP total, SEXP design, SEXP codes, int group_count,
                                          SEXP workers) {
  const Design view = as_design(design);
  const std::size_t length = (view.width + 1) * (view.width + 1);
  Rcpp::NumericMatrix result = Rf_isNull(total)
                                   ? Rcpp::NumericMatrix(static_cast<int>(2 * length), group_count)
                                   : Rcpp::NumericMatrix(Rf_duplicate(total));
  double* sums = result.begin();
  for_each_group_moments(
      view, as_column_view(codes).integer, group_count, std::vector<double>(view.width + 1, 1.0),
      {}, as_workers(workers), [&](std::size_t group, const Moments& moments) {
        double* high = sums + 2 * length * group;
        kernels().add_scaled({high, high + length}, 1, moments.sums.column(), length);
      });
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_solve_group_moments(const Rcpp::NumericMatrix& total,
                                   const Rcpp::NumericVector& cases, int term_count) {
  return collect_group_estimates(total.ncol(), term_count, [&](const GroupEstimates& out) {
    Moments moments;
    moments.sums = DoubleDoubleMatrix(term_count + 1, term_count + 1);
    for (int group = 0; group < total.ncol(); ++group) {
      std::copy_n(total.column(group).begin(), total.nrow(), moments.sums.values.begin());
      moments.cases = cases[group];
      solve_group_moments(group, moments, out);
    }
  });
}

// The design's response is a matrix, and `solution` is that of its first column. NULL if a value is
// missing or infinite. The names are set here, since R would copy the matrices to set them.
// [[Rcpp::export(rng = false)]]
SEXP cpp_estimate_responses(SEXP design, SEXP solution, SEXP term_dimnames, SEXP row_dimnames,
                            bool has_rows, SEXP workers) {
  const Design view = as_design(design);
  SEXP response = get_field(design, "response");
  const int count = Rf_ncols(response);
  const auto make_matrix = [&](std::size_t rows, SEXP dimnames) {
    Rcpp::RObject matrix = allocate_uninitialized(rows * count);
    matrix.attr("dim") = Rcpp::Dimension(rows, count);
    matrix.attr("dimnames") = dimnames;
    return matrix;
  };
  const std::size_t term_count = view.width - (view.intercept ? 0 : 1);
  const Rcpp::RObject coefficients = make_matrix(term_count, term_dimnames);
  const Rcpp::RObject std_errors = make_matrix(term_count, term_dimnames);
  const Rcpp::RObject sigma = allocate_uninitialized(count);
  const Rcpp::RObject residuals = has_rows ? make_matrix(view.rows, row_dimnames) : Rcpp::RObject();
  const Rcpp::RObject fitted = has_rows ? make_matrix(view.rows, row_dimnames) : Rcpp::RObject();
  try {
    estimate_responses(view, as_solution(solution), count, Rf_nrows(response),
                       {REAL(coefficients), REAL(std_errors), REAL(sigma),
                        has_rows ? REAL(residuals) : nullptr, has_rows ? REAL(fitted) : nullptr},
                       as_workers(workers));
  } catch (const NotFinite&) {
    return R_NilValue;
  }
  for (SEXP values : {SEXP(coefficients), SEXP(std_errors), SEXP(sigma)}) mark_missing(values);
  return Rcpp::List::create(_["coefficients"] = coefficients, _["std_errors"] = std_errors,
                            _["sigma"] = sigma, _["residuals"] = residuals,
                            _["fitted.values"] = fitted);
}
