#include "core/inference/estimates.h"

#include "core/inference/directions.h"
#include "core/numeric/algebra.h"

namespace leastsq {
namespace {

arma::mat as_matrix(const std::vector<double>& values, std::size_t rank) {
  return {values.data(), rank, rank > 0 ? values.size() / rank : 0};
}

// The covariance of Z'y times some directions.
arma::mat apply_covariance(const Solution& solution, const arma::mat& directions,
                           const Workers& workers) {
  if (solution.covariance.empty()) return solution.variance() * directions;
  return crossprod(as_matrix(solution.covariance, solution.rank()), directions, workers);
}

// The columns of `directions` that are not orthogonal to Solution::non_estimable.
arma::uvec find_non_estimable(const Solution& solution, const arma::mat& directions,
                              const Workers& workers) {
  if (solution.non_estimable.empty()) return {};
  const arma::mat projections =
      crossprod(as_matrix(solution.non_estimable, solution.rank()), directions, workers);
  return arma::find(arma::sum(arma::square(projections), 0) >
                    kSquaredCosineTolerance * arma::sum(arma::square(directions), 0));
}

// For each column of `directions`, the variance below which it is numerically 0.
arma::vec compute_min_variances(const Solution& solution, const arma::mat& directions) {
  arma::mat squares = arma::square(directions);
  squares.each_col() %= arma::vec(solution.compute_variance_floors());
  return arma::sum(squares, 0).t();
}

arma::vec compute_direction_errors(const Solution& solution, const arma::mat& directions,
                                   const Workers& workers) {
  const arma::mat product = apply_covariance(solution, directions, workers);
  const arma::vec min_variances = compute_min_variances(solution, directions);
  arma::vec result(directions.n_cols);
  for (std::size_t j = 0; j < result.n_elem; ++j) {
    const double variance = arma::accu(directions.col(j) % product.col(j));
    result[j] = variance < min_variances[j] ? kMissing : std::sqrt(variance);
  }
  result(find_non_estimable(solution, directions, workers)).fill(kMissing);
  return result;
}

double compute_overall_f(const Solution& solution, const DoubleDoubleMatrix& effect, double square,
                         double df, const Workers& workers) {
  if (!(df > 0)) return kMissing;
  if (solution.covariance.empty()) return square / df / solution.variance();
  const DoubleDoubleMatrix directions = to_double_double(get_slope_directions(solution));
  return compute_wald_statistic(solution, directions, transposed_product(directions, effect),
                                workers);
}

}  // namespace

Estimates compute_estimates(const Solution& solution, const Workers& workers) {
  const arma::vec unit = get_units(solution);
  const DoubleDoubleMatrix effect = compute_effects(solution, solution.centred);
  Estimates result;
  result.coefficients = flatten(to_doubles(solution.coefficients).tail_rows(unit.n_elem) % unit);
  result.std_errors = flatten(
      compute_direction_errors(solution, get_coefficient_directions(solution), workers) % unit);
  result.model_df = static_cast<double>(solution.rank()) - (solution.centred ? 1 : 0);
  result.model_square = result.model_df > 0 ? sum_of_squares(effect).hi : 0;
  if (solution.total_square == 0) result.model_square = 0;
  // The sums of squares add up only if the model contains the one without slopes.
  const double gap = solution.total_square - solution.residual_square - result.model_square;
  const bool restricted = solution.rank() < solution.basis.kept.size();
  if (restricted && std::abs(gap) > 1e-9 * solution.total_square) result.model_square = kMissing;
  const double unexplained = solution.residual_square / solution.total_square;
  const double total_df =
      solution.moments.cases - solution.moments.absorbed_df - (solution.centred ? 1 : 0);
  result.r_squared = std::isnan(result.model_square) || unexplained < 0.5
                         ? 1 - unexplained
                         : result.model_square / solution.total_square;
  result.adj_r_squared = solution.residual_df() > 0
                             ? 1 - (1 - result.r_squared) * total_df / solution.residual_df()
                             : kMissing;
  result.statistic =
      std::isnan(result.model_square) || solution.residual_square == 0
          ? kMissing
          : compute_overall_f(solution, effect, result.model_square, result.model_df, workers);
  return result;
}

std::vector<double> compute_covariance(const Solution& solution, bool unscaled,
                                       const Workers& workers) {
  const arma::mat directions = get_coefficient_directions(solution);
  arma::vec unit = get_units(solution);
  if (unscaled) {
    unit *= solution.moments.scale[solution.width()];
  } else {
    unit(find_non_estimable(solution, directions, workers)).fill(kMissing);
  }
  arma::mat result = crossprod(
      directions, unscaled ? directions : apply_covariance(solution, directions, workers), workers);
  result.each_col() %= unit;
  result.each_row() %= unit.t();
  return flatten(arma::symmatu(result));
}

std::vector<double> compute_unscaled_errors(const Solution& solution) {
  const arma::vec squares = arma::sum(arma::square(to_doubles(solution.basis.whitener)), 1);
  std::vector<double> result;
  for (const std::size_t j : solution.basis.kept) {
    result.push_back(std::sqrt(squares[j]) * solution.moments.scale[j]);
  }
  return result;
}

std::vector<double> compute_std_errors(const Solution& solution,
                                       const DoubleDoubleMatrix& directions,
                                       const Workers& workers) {
  return flatten(compute_direction_errors(solution, to_doubles(directions), workers));
}

double compute_wald_statistic(const Solution& solution, const DoubleDoubleMatrix& directions,
                              const DoubleDoubleMatrix& distance, const Workers& workers) {
  const auto df = static_cast<double>(directions.columns);
  if (df == 0 || solution.residual_square == 0) return kMissing;
  if (solution.covariance.empty()) return sum_of_squares(distance).hi / df / solution.variance();
  const arma::mat basis = to_doubles(directions);
  const arma::mat covariance =
      crossprod(basis, apply_covariance(solution, basis, workers), workers);
  if (!covariance.is_finite() || !find_non_estimable(solution, basis, workers).is_empty())
    return kMissing;
  // With fewer clusters than hypotheses the covariance is singular up to rounding error.
  const std::optional<arma::mat> inverse = compute_inverse_cholesky(covariance, workers);
  if (!inverse) return kMissing;
  const arma::vec min_variances =
      arma::max(compute_min_variances(solution, basis), 1e-13 * covariance.diag());
  if (arma::accu(arma::sum(arma::square(*inverse), 1) % min_variances) > 1) return kMissing;
  return arma::accu(arma::square(crossprod(*inverse, to_doubles(distance), workers))) / df;
}

DoubleDoubleMatrix compress_data(const Solution& solution) {
  const Indices columns = make_index_range(solution.first(), solution.width() + 1);
  const DoubleDoubleMatrix projected = transposed_product(
      submatrix(solution.moments.sums, make_index_range(0, solution.width()), columns),
      solution.basis.whitener);
  DoubleDoubleMatrix result(solution.rank() + 1, columns.size());
  for (std::size_t k = 0; k < solution.rank(); ++k) {
    for (std::size_t j = solution.basis.kept[k] - solution.first(); j < columns.size(); ++j) {
      result.set(k, j, projected(j, k));
    }
  }
  result.set(solution.rank(), columns.size() - 1, std::sqrt(solution.residual_square));
  return result;
}

}  // namespace leastsq
