#include "core/inference/standardized.h"

#include <algorithm>

#include "core/data/pass.h"

namespace leastsq {
namespace {

// The score of a standardized column u is linear * u + quadratic * (u^2 / mean(u^2) - 1).
struct ScaleScore {
  double linear = 0;
  double quadratic = 0;
};

// By augmented column. A coefficient is proportional to the standard deviation of each atom of its
// monomial. A shift in an atom's mean moves it by the coefficient of the monomial times that atom.
std::map<std::size_t, ScaleScore> list_scale_scores(const Solution& solution,
                                                    const Standardization& standardization,
                                                    std::size_t column) {
  const Monomial& monomial = standardization.monomials[column];
  const double slope = standardization.slopes[column];
  std::map<std::size_t, ScaleScore> scores{{solution.width(), {0, -slope / 2}}};
  for (const int atom : monomial) {
    scores[standardization.atom_columns.at(atom)].quadratic += slope / 2;
  }
  for (const std::size_t augmented : solution.basis.kept) {
    const std::size_t j = augmented - solution.first();
    const Monomial& product = standardization.monomials[j];
    Monomial extra;
    std::set_difference(product.begin(), product.end(), monomial.begin(), monomial.end(),
                        std::back_inserter(extra));
    if (extra.size() != 1 || product.size() != monomial.size() + 1) continue;
    const auto power = static_cast<double>(std::count(product.begin(), product.end(), extra[0]));
    scores[standardization.atom_columns.at(extra[0])].linear += power * standardization.slopes[j];
  }
  return scores;
}

}  // namespace

double compute_standardized_scores(const Design& design, const Solution& solution,
                                   const double* residuals, const Standardization& standardization,
                                   std::size_t column, const StandardizedScores& out,
                                   const Workers& workers) {
  const Moments& moments = solution.moments;
  const std::size_t response = solution.width();
  const LinearFunction& function = standardization.functions[column];
  DoubleDoubleMatrix multipliers(response);
  for (const Multiplier& multiplier : function) {
    const std::size_t j = multiplier.column + solution.first();
    multipliers.set(j, 0, multiplier.value * moments.scale[j]);
  }
  const DoubleDoubleMatrix& whitener = solution.basis.whitener;
  const DoubleDoubleMatrix factors = product(whitener, transposed_product(whitener, multipliers));
  const double total_weight = moments.sums(0, 0).hi / (moments.scale[0] * moments.scale[0]);
  const double mean_square = (moments.cases - 1) / moments.cases;
  const auto scores = list_scale_scores(solution, standardization, column);

  const auto visit = [&](DoubleDoubleMatrix& centering, Tile& tile) {
    const double* direction = tile.combine(factors.column(), 0).hi;
    double* scales = out.scales + tile.begin;
    for (std::size_t i = 0; i < tile.rows; ++i) {
      out.coefficients[tile.begin + i] = total_weight * direction[i] * residuals[tile.begin + i];
      scales[i] = 0;
    }
    for (const auto& [j, score] : scores) {
      const double deviation = standardization.summary.deviations[j - 1];
      const double factor = 1 / (deviation * moments.scale[j]);
      centering.set(0, 0, -standardization.summary.means[j - 1] / deviation / moments.scale[0]);
      centering.set(j, 0, factor);
      const double* u = tile.combine(centering.column(), j == response ? factor : 0).hi;
      centering.set(j, 0, 0);
      for (std::size_t i = 0; i < tile.rows; ++i) {
        scales[i] += score.linear * u[i] + score.quadratic * (u[i] * u[i] / mean_square - 1);
      }
    }
    for (std::size_t i = 0; i < tile.rows; ++i) {
      if (!(tile.weight(i) > 0)) out.coefficients[tile.begin + i] = scales[i] = 0;
    }
  };
  const std::size_t row_cost = 16 * (design.dense.size() + design.sparse.size() + scores.size());
  for_each_tile(
      design, moments.scale, workers, choose_chunk_rows(design.rows, row_cost),
      [&] { return DoubleDoubleMatrix(response + 1); }, visit);
  const auto get_function = [&](std::size_t) { return function; };
  return evaluate_functions(solution, 1, get_function, workers).std_errors[0];
}

}  // namespace leastsq
