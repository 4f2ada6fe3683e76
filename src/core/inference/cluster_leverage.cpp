#include "core/inference/cluster_leverage.h"

#include "core/numeric/algebra.h"
#include "core/solver/whitening.h"

namespace leastsq {
namespace {

// Far above rounding error: an eigenvalue below this only causes the leverages to be computed.
double get_null_threshold(const arma::mat& meat, const Solution& solution) {
  return 1e-6 * std::max(meat.diag().max(), solution.variance());
}

}  // namespace

bool is_nearly_singular(const std::vector<double>& meat, const Solution& solution,
                        const Workers& workers) {
  const arma::mat matrix(meat.data(), solution.rank(), solution.rank());
  if (matrix.is_empty() || !matrix.is_finite() || solution.residual_df() <= 0) return false;
  const std::optional<arma::mat> inverse = compute_inverse_cholesky(matrix, workers);
  return !inverse || !(sum_of_squares(*inverse) * get_null_threshold(matrix, solution) < 1);
}

std::vector<double> find_null_space(const std::vector<double>& meat, const Solution& solution) {
  const arma::mat matrix(meat.data(), solution.rank(), solution.rank());
  arma::vec values;
  arma::mat vectors;
  arma::eig_sym(values, vectors, arma::symmatu(matrix));
  return flatten(vectors.cols(arma::find(values <= get_null_threshold(matrix, solution))));
}

ClusterLeverages sum_cluster_leverages(const Design& design, const Solution& solution,
                                       const int* cluster, std::size_t cluster_count,
                                       const Workers& workers) {
  const std::size_t rank = solution.rank();
  const std::size_t indicator_count = cluster_count <= rank ? cluster_count : 0;
  struct Part {
    WhitenedTile whitened;
    std::size_t first_row;
    std::vector<double> leverages;
    arma::mat sums;  // By cluster: the sum of w z, then that of w.
  };
  const auto make_part = [&] {
    return Part{WhitenedTile(rank), 0, {}, arma::mat(indicator_count, rank + 1, arma::fill::zeros)};
  };
  const Whitening whitening(design, solution);
  const auto visit = [&](Part& part, Tile& tile) {
    whitening.apply(tile, part.whitened);
    const double* squares = part.whitened.sum_squares(tile.rows);
    if (part.leverages.empty()) part.first_row = tile.begin;
    for (std::size_t i = 0; i < tile.rows; ++i) {
      part.leverages.push_back(squares[i] * tile.weight(i));
    }
    if (indicator_count == 0) return;
    for (std::size_t j = 0; j <= rank; ++j) {
      double* sums = part.sums.colptr(j);
      for (std::size_t i = 0; i < tile.rows; ++i) {
        sums[cluster[tile.begin + i] - 1] +=
            tile.weight(i) * (j < rank ? part.whitened.z[j][i] : 1);
      }
    }
  };
  ClusterLeverages result{std::vector<double>(cluster_count), {}, {}};
  arma::mat sums(indicator_count, rank + 1, arma::fill::zeros);
  const auto merge = [&](Part& part) {
    for (std::size_t i = 0; i < part.leverages.size(); ++i) {
      result.sums[cluster[part.first_row + i] - 1] += part.leverages[i];
    }
    part.leverages.clear();
    sums += part.sums;
    part.sums.zeros();
  };
  for_each_tile(design, solution.moments.scale, workers,
                choose_chunk_rows(design.rows, whitening.estimate_cost(), sums.n_elem), make_part,
                visit, merge);
  for (std::size_t c = 0; c < indicator_count; ++c) {
    const arma::mat projection = sums.row(c).head(rank) / std::sqrt(sums(c, rank));
    // Two directions of leverage 1 would need a sum of 2.
    if (1 - sum_of_squares(projection) <= kFullLeverage && result.sums[c] < 1.999) {
      std::copy(projection.begin(), projection.end(),
                std::back_inserter(result.indicator_directions));
      result.indicator_clusters.push_back(c);
    }
  }
  return result;
}

// The eigenvalue of a direction that spans several clusters is a weighted mean of their
// multipliers. Alternating signs keep most such means near 0, far from every multiplier, and the
// sines have no rational relation, so a balanced design cannot make a mean equal a multiplier.
std::vector<double> make_cluster_multipliers(std::size_t cluster_count) {
  std::vector<double> multipliers;
  for (std::size_t c = 1; c <= cluster_count; ++c) {
    const auto index = static_cast<double>(c);
    const double offset = index + std::sin(index * index) / 4;
    multipliers.push_back((c % 2 == 0 ? 1 : -1) *
                          (1 + offset / static_cast<double>(cluster_count)));
  }
  return multipliers;
}

std::vector<double> compute_multiplied_gram(const Design& design, const Solution& solution,
                                            const double* multipliers, const Workers& workers) {
  const auto set_weights = [&](const Tile& tile, WhitenedTile& /*whitened*/, double* weights) {
    for (std::size_t i = 0; i < tile.rows; ++i) weights[i] *= multipliers[tile.begin + i];
  };
  return compute_whitened_gram(design, solution, set_weights, workers);
}

std::vector<double> match_eigenvectors(const std::vector<double>& gram, std::size_t rank,
                                       const std::vector<double>& multipliers) {
  arma::vec values;
  arma::mat vectors;
  arma::eig_sym(values, vectors, arma::symmatu(arma::mat(gram.data(), rank, rank)));
  std::vector<double> directions;
  for (const double multiplier : multipliers) {
    for (std::size_t j = 0; j < values.n_elem; ++j) {
      if (std::abs(values[j] / multiplier - 1) > kFullLeverage) continue;
      directions.insert(directions.end(), vectors.begin_col(j), vectors.end_col(j));
    }
  }
  return directions;
}

}  // namespace leastsq
