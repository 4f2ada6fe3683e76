#include "core/inference/durbin_watson.h"

#include <complex>
#include <utility>

#include "core/numeric/algebra.h"
#include "core/solver/whitening.h"

// With D the matrix of first differences and A = D'D, the statistic is e'Ae / e'e.
namespace leastsq {
namespace {

struct DifferenceSums {
  arma::mat gram;        // Z'AZ
  double second_square;  // |AZ|^2
};

DifferenceSums sum_differences(const Design& design, const Solution& solution,
                               const Workers& workers) {
  // Tiles overlap by two rows, so that each second difference lies within one of them.
  constexpr std::size_t kStep = kTileRows - 2;
  struct Part {
    WhitenedTile whitened;
    WhitenedTile steps;
    DifferenceSums sums;
  };
  const std::size_t rank = solution.rank();
  const Whitening whitening(design, solution);
  DifferenceSums total{arma::zeros(rank, rank), 0};
  const auto make_part = [rank] {
    return Part{WhitenedTile(rank), WhitenedTile(rank), {arma::zeros(rank, rank), 0}};
  };
  const auto visit = [&](Part& part, Tile& tile) {
    whitening.apply_weighted(tile, part.whitened, part.whitened.values[0], Buffers::kStride);
    const std::size_t difference_count = tile.rows - 1;
    const std::size_t owned_rows = std::min(difference_count, kStep);
    double second_squares[kStep] = {};
    for (std::size_t j = 0; j < rank; ++j) {
      const double* z = part.whitened.z[j];
      double* step = part.steps.values[j];
      for (std::size_t i = 0; i < difference_count; ++i) step[i] = z[i + 1] - z[i];
      step[difference_count] = 0;  // Read only after the data's last row.
      if (tile.begin == 0) second_squares[0] += step[0] * step[0];
      for (std::size_t i = 0; i < owned_rows; ++i) {
        second_squares[i] += (step[i + 1] - step[i]) * (step[i + 1] - step[i]);
      }
    }
    for (const double second_square : second_squares) part.sums.second_square += second_square;
    kernels().gram(part.sums.gram.memptr(), rank, part.steps.z, part.steps.z, true, owned_rows,
                   tile.ahead);
  };
  const auto merge = [&](Part& part) {
    total.gram += part.sums.gram;
    total.second_square += std::exchange(part.sums.second_square, 0.0);
    part.sums.gram.zeros();
  };
  const std::size_t chunk =
      choose_chunk_rows(design.rows, whitening.estimate_cost() + rank * rank / 2, rank * rank);
  for_each_tile(design, solution.moments.scale, workers, chunk, make_part, visit, merge,
                kTileRows - kStep);
  total.gram = arma::symmatu(total.gram);
  return total;
}

// The eigenvalues of A on the space of the residuals.
arma::vec compute_residual_eigenvalues(const Design& design, const Solution& solution,
                                       const Workers& workers) {
  arma::mat basis(design.rows, solution.rank());
  write_whitened(design, solution, basis.memptr(), workers);
  const arma::mat steps = arma::diff(compute_complement(basis));
  return arma::eig_sym(arma::symmatu(crossprod(steps, steps, workers)));
}

// The probability that a sum of independent squared normals times `weights` is negative. It inverts
// the moment generating function M along the line through the saddle point of M(s) / -s, where
// nothing cancels, so a small probability has a small relative error.
double compute_negative_probability(const arma::vec& weights) {
  if (weights.min() >= 0) return 0;
  if (weights.max() <= 0) return 1;
  const double pole = 0.5 / weights.min();
  double low = pole;
  double high = 0;
  for (int step = 0; step < 40; ++step) {
    const double s = (low + high) / 2;
    (arma::accu(weights / (1 - 2 * s * weights)) > 1 / s ? high : low) = s;
  }
  const double saddle = (low + high) / 2;
  // The trapezoid rule in v, with Im(s) = reach * sinh(v), converges geometrically.
  const double radius = std::min(-saddle, saddle - pole);
  constexpr double kSpacing = 0.08;
  double sum = 0;
  for (int k = 0; k < 2000; ++k) {
    const std::complex<double> s(saddle, radius * std::sinh(k * kSpacing));
    std::complex<double> term = radius * std::cosh(k * kSpacing) / -s;
    for (const double weight : weights) term /= std::sqrt(1.0 - 2.0 * s * weight);
    sum += k == 0 ? term.real() / 2 : term.real();
    if (std::abs(term) <= 1e-15 * std::abs(sum)) break;
  }
  return std::clamp(sum * kSpacing / arma::datum::pi, 0.0, 1.0);
}

}  // namespace

DurbinWatson test_durbin_watson(const Design& design, const Solution& solution,
                                const double* residuals, bool exact, const Workers& workers) {
  const double unit = 1 / solution.length(solution.residual_square);
  double statistic = 0;
  for (std::size_t i = 1; i < design.rows; ++i) {
    const double step = (residuals[i] - residuals[i - 1]) * unit;
    statistic += step * step;
  }
  // Durbin and Watson (1971): the traces of A and of its square on the space of the residuals.
  const DifferenceSums sums = sum_differences(design, solution, workers);
  const auto n = static_cast<double>(design.rows);
  const double df = solution.residual_df();
  const double first = 2 * (n - 1) - arma::trace(sums.gram);
  const double second =
      2 * (3 * n - 4) - 2 * sums.second_square + arma::accu(arma::square(sums.gram));
  return {statistic, first / df, 2 * (second - first * first / df) / (df * (df + 2)),
          exact ? compute_negative_probability(
                      compute_residual_eigenvalues(design, solution, workers) - statistic)
                : kMissing};
}

DurbinWatsonNull describe_durbin_watson(const arma::mat& basis, const arma::uvec& rows,
                                        const arma::uvec& previous, double df, bool exact,
                                        const Workers& workers) {
  arma::mat steps(rows.n_elem, basis.n_cols, arma::fill::none);
  arma::vec second_steps(basis.n_rows);
  double second_square = 0;
  for (arma::uword j = 0; j < basis.n_cols; ++j) {
    second_steps.zeros();
    for (arma::uword i = 0; i < rows.n_elem; ++i) {
      const double step = steps.at(i, j) = basis.at(rows[i], j) - basis.at(previous[i], j);
      second_steps[rows[i]] += step;
      second_steps[previous[i]] -= step;
    }
    second_square += arma::accu(arma::square(second_steps));
  }
  const arma::mat gram = crossprod(steps, steps, workers);
  arma::vec diagonal(basis.n_rows, arma::fill::zeros);
  diagonal.elem(rows) += 1;
  diagonal.elem(previous) += 1;
  const double trace = 2 * static_cast<double>(rows.n_elem);
  const double first = trace - arma::trace(gram);
  const double second = arma::accu(arma::square(diagonal)) + trace - 2 * second_square +
                        arma::accu(arma::square(gram));
  DurbinWatsonNull result{first / df, 2 * (second - first * first / df) / (df * (df + 2)), {}};
  if (exact) {
    const arma::mat complement = compute_complement(basis);
    const arma::mat differences = complement.rows(rows) - complement.rows(previous);
    result.eigenvalues = arma::conv_to<std::vector<double>>::from(
        arma::vec(arma::eig_sym(arma::symmatu(crossprod(differences, differences, workers)))));
  }
  return result;
}

double compute_ratio_probability(const std::vector<double>& eigenvalues, double ratio) {
  return compute_negative_probability(arma::vec(eigenvalues) - ratio);
}

}  // namespace leastsq
