#include "core/inference/wild_bootstrap.h"

#include <algorithm>

#include "core/inference/cluster_adjustment.h"
#include "core/numeric/pivoted_cholesky.h"
#include "core/numeric/random_stream.h"

namespace leastsq {
namespace {

// With the signs v, the restricted scores r_g and the hypothesis's directions C, the estimates move
// by d = sum of v_g r_g. The adjusted score of cluster g along C is then v_g C'F_g r_g - T_g'd.
struct WildModel {
  arma::mat directions;         // C
  arma::mat restricted_scores;  // r_g', by row.
  arma::mat projected_scores;   // C'F_g r_g, by column.
  arma::mat products;           // T_g = B_g F_g C, side by side.
  double variance_factor = 1;   // The small-sample factor of the solution's covariance.
};

WildModel build_wild_model(const ClusteredRows& rows, double exponent,
                           const NullHypothesis& hypothesis, const Workers& workers) {
  const ClusterAdjustment adjustment = adjust_clusters(rows, exponent, workers);
  const arma::mat& own_directions = hypothesis.directions;
  const arma::mat directions = rows.extend_directions(own_directions);
  const std::size_t size = directions.n_cols;
  const std::size_t cluster_count = adjustment.clusters.size();
  const arma::mat shift = crossprod(directions.t(), hypothesis.distance, workers);
  const arma::mat scores = project_scores(adjustment, directions, workers);
  WildModel model{directions, arma::mat(cluster_count, directions.n_rows), scores.t(),
                  arma::mat(directions.n_rows, size * cluster_count)};
  for (std::size_t g = 0; g < cluster_count; ++g) {
    const AdjustedCluster& cluster = adjustment.clusters[g];
    const arma::mat product = cluster.expand_directions(cluster.reduce_directions(directions));
    const arma::mat reduced_shift = crossprod(cluster.transposed_factor.t(), shift, {});
    model.restricted_scores.row(g) = (cluster.score + cluster.expand_directions(reduced_shift)).t();
    model.projected_scores.col(g) += crossprod(product, shift, {});
    model.products.cols(g * size, (g + 1) * size - 1) = product;
  }
  const Solution& solution = rows.get_solution();
  const arma::mat covariance(solution.covariance.data(), solution.rank(), solution.rank());
  model.variance_factor =
      arma::accu(own_directions % crossprod(covariance, own_directions, workers)) /
      sum_of_squares(scores);
  return model;
}

void draw_signs(std::size_t sample, std::optional<std::uint64_t> seed, double* signs,
                std::size_t count) {
  RandomStream stream(seed.value_or(0), sample);
  std::uint64_t bits = sample;
  for (std::size_t g = 0; g < count; ++g, bits >>= 1U) {
    if (seed && sample > 0 && g % 64 == 0) bits = stream.draw_bits();
    signs[g] = 1 - 2 * static_cast<double>(bits & 1U);
  }
}

// One statistic for each column of `signs`.
void compute_signed_statistics(const WildModel& model, const arma::mat& signs, double* out) {
  const std::size_t size = model.directions.n_cols;
  const arma::mat changes = crossprod(model.restricted_scores, signs, {});
  const arma::mat distances = crossprod(model.directions, changes, {});
  arma::mat scores = crossprod(model.products, changes, {});
  arma::mat augmented(size + 1, size + 1);
  PivotedCholesky cholesky;
  for (std::size_t k = 0; k < signs.n_cols; ++k) {
    double* score = scores.colptr(k);
    for (std::size_t g = 0; g < signs.n_rows; ++g) {
      for (std::size_t s = 0; s < size; ++s) {
        score[s + g * size] -= signs.at(g, k) * model.projected_scores.at(s, g);
      }
    }
    double trace = 0;
    for (std::size_t s = 0; s < size; ++s) {
      for (std::size_t t = 0; t <= s; ++t) {
        double sum = 0;
        for (std::size_t i = 0; i < scores.n_rows; i += size) sum += score[s + i] * score[t + i];
        augmented.at(t, s) = sum * model.variance_factor;
      }
      augmented.at(s, size) = distances.at(s, k);
      trace += augmented.at(s, s);
    }
    cholesky.factorize(augmented, 1e-15 * trace);
    out[k] = kMissing;
    if (cholesky.rank() < size) continue;
    double square = 0;
    for (std::size_t s = 0; s < size; ++s) square += std::pow(cholesky.get_reduced_value(s), 2);
    out[k] = size == 1 ? cholesky.get_reduced_value(0) : square / static_cast<double>(size);
  }
}

}  // namespace

std::vector<double> compute_wild_statistics(const ClusteredRows& rows, double exponent,
                                            const NullHypothesis& hypothesis,
                                            std::size_t sample_count,
                                            std::optional<std::uint64_t> seed,
                                            const Workers& workers) {
  const WildModel model = build_wild_model(rows, exponent, hypothesis, workers);
  const std::size_t chunk = std::max<std::size_t>(16'384 / model.products.n_cols, 6);
  std::vector<double> result(sample_count);
  workers.run((sample_count + chunk - 1) / chunk, [&](std::size_t, std::size_t task) {
    const std::size_t first = task * chunk;
    arma::mat signs(model.restricted_scores.n_rows, std::min(chunk, sample_count - first));
    for (std::size_t k = 0; k < signs.n_cols; ++k) {
      draw_signs(first + k, seed, signs.colptr(k), signs.n_rows);
    }
    compute_signed_statistics(model, signs, result.data() + first);
  });
  return result;
}

}  // namespace leastsq
