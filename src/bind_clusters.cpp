// Entry points for CR2 and CR3, and for the bootstraps. R/vcov-cluster-rows.R makes the `rows`.
#include "bind_convert.h"
#include "core/inference/bootstrap.h"
#include "core/inference/cluster_adjustment.h"
#include "core/inference/directions.h"
#include "core/inference/wild_bootstrap.h"
#include "core/solver/whitening.h"

namespace {

ClusteredRows as_clustered_rows(SEXP rows) {
  ClusteredRows result;
  for (SEXP block : Rcpp::List(get_field(rows, "blocks"))) {
    result.blocks.push_back(
        {as_design(get_field(block, "design")), as_solution(get_field(block, "solution"))});
  }
  result.residuals = as_column_view(get_field(rows, "residuals")).real;
  result.cluster = as_column_view(get_field(rows, "codes")).integer;
  result.cluster_count = Rf_asInteger(get_field(rows, "max_code"));
  return result;
}

arma::mat as_directions(SEXP values, std::size_t rank) {
  const std::size_t count = rank > 0 ? Rf_xlength(values) / rank : 0;
  return {as_column_view(values).real, rank, count};
}

Rcpp::NumericVector from_arma_matrix(const arma::mat& matrix) {
  Rcpp::NumericVector result(matrix.begin(), matrix.end());
  mark_missing(result);
  result.attr("dim") = Rcpp::Dimension(matrix.n_rows, matrix.n_cols);
  return result;
}

}  // namespace

// The `covariance` and its `non_estimable` directions; `contrast_df` for each direction in
// `contrasts`; and `joint_df` for each orthonormal set of directions in `hypotheses`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_adjust_clusters(SEXP rows, double exponent, SEXP contrasts,
                               const Rcpp::List& hypotheses, double max_operations, SEXP workers) {
  const ClusteredRows data = as_clustered_rows(rows);
  const Workers pool = as_workers(workers);
  const std::size_t rank = data.get_solution().rank();
  const ClusterAdjustment adjustment = adjust_clusters(data, exponent, pool);
  const arma::mat scores =
      project_scores(adjustment, arma::eye(data.count_coordinates(), rank), pool);
  std::vector<double> joint_df;
  for (SEXP hypothesis : hypotheses) {
    const arma::mat directions = data.extend_directions(as_directions(hypothesis, rank));
    joint_df.push_back(directions.is_empty()
                           ? kMissing
                           : compute_satterthwaite_df(adjustment, directions, directions.n_cols,
                                                      max_operations, pool)[0]);
  }
  const std::vector<double> contrast_df =
      compute_satterthwaite_df(adjustment, data.extend_directions(as_directions(contrasts, rank)),
                               1, arma::datum::inf, pool);
  return Rcpp::List::create(_["covariance"] = flatten(crossprod(scores, scores, pool)),
                            _["non_estimable"] = flatten(adjustment.non_estimable),
                            _["contrast_df"] = from_doubles(contrast_df),
                            _["joint_df"] = from_doubles(joint_df));
}

// The directions in Z coordinates of the `coefficients`, and of the overall F test as `slopes`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_get_test_directions(SEXP solution) {
  const Solution fit = as_solution(solution);
  return Rcpp::List::create(_["coefficients"] = from_arma_matrix(get_coefficient_directions(fit)),
                            _["slopes"] = from_arma_matrix(get_slope_directions(fit)));
}

// The direction in Z coordinates of each row's prediction, by column.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_compute_row_directions(SEXP design, SEXP solution, SEXP workers) {
  Design view = as_design(design);
  view.weights = {};
  const Solution fit = as_solution(solution);
  arma::mat rows(view.rows, fit.rank());
  write_whitened(view, fit, rows.memptr(), as_workers(workers));
  return from_arma_matrix(rows.t());
}

// `test` is a result of cpp_test_hypotheses(). `seed` is NULL for full enumeration.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_compute_wild_statistics(SEXP rows, double exponent, SEXP test,
                                                int sample_count, SEXP seed, SEXP workers) {
  const ClusteredRows data = as_clustered_rows(rows);
  const Workers pool = as_workers(workers);
  const NullHypothesis hypothesis{
      as_directions(get_field(test, "directions"), data.get_solution().rank()),
      arma::vec(as_doubles(get_field(test, "distance")))};
  std::optional<std::uint64_t> key;
  if (!Rf_isNull(seed)) key = static_cast<std::uint64_t>(Rf_asReal(seed));
  return from_doubles(compute_wild_statistics(data, exponent, hypothesis, sample_count, key, pool));
}

// The changes in the coefficients, by sample of the `bootstrap` and of the `jackknife`. The units
// are the clusters of `rows` if `case_rows` is NULL.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_resample_fit(SEXP rows, SEXP case_rows, SEXP frequency, int sample_count,
                            double seed, SEXP workers) {
  const ClusteredRows data = as_clustered_rows(rows);
  const Workers pool = as_workers(workers);
  const Resampler resampler =
      Rf_isNull(case_rows) ? Resampler(data, pool)
                           : Resampler(data, arma::conv_to<arma::uvec>::from(as_indices(case_rows)),
                                       as_column_view(frequency).real, pool);
  const auto key = static_cast<std::uint64_t>(seed);
  return Rcpp::List::create(
      _["bootstrap"] = from_arma_matrix(resampler.draw_samples(sample_count, key, pool)),
      _["jackknife"] = from_arma_matrix(resampler.omit_each_unit(pool)));
}
