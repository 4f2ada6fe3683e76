#include "core/inference/cluster_adjustment.h"

#include <algorithm>

namespace leastsq {
namespace {

// Calls visit(index) for each index below `count`. `cost` is the operation count of one call.
template <class Visit>
void for_each_index(std::size_t count, std::size_t cost, const Workers& workers, Visit visit) {
  const std::size_t chunk = 1'000'000 / (cost + 1000) + 1;
  workers.run((count + chunk - 1) / chunk, [&](std::size_t, std::size_t task) {
    for (std::size_t i = task * chunk; i < std::min(count, (task + 1) * chunk); ++i) visit(i);
  });
}

// With f(x) = (1 - x)^-exponent and g(x) = (f(x) - 1) / x, F = I + L g(L'L) L'. The eigenvalues of
// L'L are the cluster's nonzero leverages. `correction` is g(L'L).
void apply_correction(const arma::mat& correction, const arma::mat& gram,
                      AdjustedCluster& cluster) {
  const arma::mat& transposed = cluster.transposed_factor;
  const arma::mat scaled = crossprod(correction, transposed, {});
  cluster.adjusted_score +=
      crossprod(scaled, crossprod(cluster.adjusted_factor, cluster.score, {}), {});
  cluster.adjusted_factor += crossprod(scaled, gram, {});
}

// g(gram) by the binomial series. `norm` bounds the eigenvalues of `gram`, and is below 1.
arma::mat sum_binomial_series(const arma::mat& gram, double norm, double exponent) {
  arma::mat result = exponent * arma::eye(arma::size(gram));
  arma::mat power = gram;
  double coefficient = exponent;
  double bound = norm * norm;
  for (int k = 2; bound > 1e-15; ++k, bound *= norm) {
    if (k > 2) power = crossprod(power, gram, {});
    coefficient *= (exponent + k - 1) / k;
    result += coefficient * power;
  }
  return result;
}

// g(gram) by an eigendecomposition, which also gives the eigenvectors of `full_leverage`.
arma::mat transform_eigenvalues(const arma::mat& gram, double exponent, arma::mat& full_leverage,
                                const Workers& workers) {
  arma::vec values;
  arma::mat vectors;
  if (!arma::eig_sym(values, vectors, arma::symmatu(gram))) {
    throw std::runtime_error("an eigendecomposition failed");
  }
  full_leverage = vectors.cols(arma::find(1 - values <= kFullLeverage));
  values.transform([&](double x) {
    if (1 - x <= kFullLeverage) return -1 / x;
    return x > 1e-16 ? std::expm1(-exponent * std::log1p(-x)) / x : exponent;
  });
  arma::inplace_trans(vectors);
  return crossprod(vectors, vectors.each_col() % values, workers);
}

// tr(P P) + tr(P)^2 for a square matrix P.
double compute_trace_form(const double* matrix, std::size_t order) {
  double trace = 0;
  double sum = 0;
  for (std::size_t s = 0; s < order; ++s) {
    trace += matrix[s + s * order];
    for (std::size_t t = 0; t < order; ++t) sum += matrix[s + t * order] * matrix[t + s * order];
  }
  return sum + trace * trace;
}

// For orthonormal directions C and T_g = B_g F_g C, the adjusted scores of clusters g and h have
// the covariance P_gh = -T_g'T_h, plus C'F_g B_g F_g C if g = h. The total variance of the
// covariance estimate is the sum of the trace forms of all P_gh.
struct ScoreCovariances {
  ScoreCovariances(std::size_t order, std::size_t size, std::size_t cluster_count)
      : products(order, size, cluster_count, arma::fill::none),
        diagonal_forms(cluster_count),
        product_forms(cluster_count) {}

  // `reduced` and `product` have L'F C and T for cluster g, from column `first`.
  void set_cluster(std::size_t g, const arma::mat& reduced, const arma::mat& product,
                   std::size_t first) {
    const std::size_t size = products.n_cols;
    std::copy_n(product.colptr(first), products.n_elem_slice, products.slice_memptr(g));
    arma::mat square(size, size, arma::fill::none);
    arma::mat covariance(size, size, arma::fill::none);
    const auto multiply = [&](const arma::mat& a, std::size_t s, std::size_t t) {
      return std::inner_product(a.begin_col(first + s), a.end_col(first + s),
                                a.begin_col(first + t), 0.0);
    };
    for (std::size_t s = 0; s < size; ++s) {
      for (std::size_t t = 0; t <= s; ++t) {
        square.at(s, t) = square.at(t, s) = multiply(product, s, t);
        covariance.at(s, t) = covariance.at(t, s) = multiply(reduced, s, t) - square.at(s, t);
      }
    }
    diagonal_forms[g] = compute_trace_form(covariance.memptr(), size);
    product_forms[g] = compute_trace_form(square.memptr(), size);
  }

  // The sum over all pairs follows from the cross-products of the T_g, less the terms for g = h.
  // That difference would cancel for a large T_g, which is therefore paired with each other one.
  // So is every T_g if there are few clusters, where that takes fewer operations.
  double compute_total_variance(const Workers& workers) {
    const std::size_t order = products.n_rows;
    const std::size_t size = products.n_cols;
    const double limit = products.n_slices <= order ? -1 : 100 * static_cast<double>(size * size);
    const arma::mat all(products.memptr(), order, size * products.n_slices, false);
    double sum = arma::accu(diagonal_forms);
    for (const arma::uword g : arma::uvec(arma::find(product_forms > limit))) {
      const arma::mat pairs = crossprod(all.cols(g * size, (g + 1) * size - 1), all, workers);
      for (std::size_t h = 0; h < products.n_slices; ++h) {
        const double count = h == g ? 0 : product_forms[h] > limit ? 1 : 2;
        sum += count * compute_trace_form(pairs.colptr(h * size), size);
      }
    }
    const arma::uvec others = arma::find(product_forms <= limit);
    if (others.is_empty()) return sum;
    arma::mat rows = arma::mat(products.memptr(), order * size, products.n_slices, false).t();
    if (others.n_elem < rows.n_rows) rows = rows.rows(others);
    const arma::mat moments = crossprod(rows, rows, workers);
    const arma::SizeMat block = arma::size(order, order);
    for (std::size_t s = 0; s < size; ++s) {
      for (std::size_t t = 0; t < size; ++t) {
        sum += arma::accu(moments.submat(s * order, t * order, block) %
                          moments.submat(t * order, s * order, block));
      }
    }
    return sum + sum_of_squares(moments) - arma::accu(product_forms(others));
  }

  arma::cube products;       // T_g
  arma::vec diagonal_forms;  // Of P_gg.
  arma::vec product_forms;   // Of T_g'T_g.
};

// The total variance for each `size` consecutive columns of `directions`, which are orthonormal.
std::vector<double> compute_total_variances(const std::vector<AdjustedCluster>& clusters,
                                            const arma::mat& directions, std::size_t size,
                                            const Workers& workers) {
  const std::size_t order = directions.n_rows;
  std::vector<ScoreCovariances> sets;
  sets.reserve(directions.n_cols / size);
  for (std::size_t first = 0; first < directions.n_cols; first += size) {
    sets.emplace_back(order, size, clusters.size());
  }
  for_each_index(clusters.size(), 2 * order * directions.n_elem, workers, [&](std::size_t g) {
    const arma::mat reduced = clusters[g].reduce_directions(directions);
    const arma::mat product = clusters[g].expand_directions(reduced);
    for (std::size_t k = 0; k < sets.size(); ++k)
      sets[k].set_cluster(g, reduced, product, k * size);
  });
  if (sets.size() == 1) return {sets[0].compute_total_variance(workers)};
  std::vector<double> result(sets.size());
  for_each_index(sets.size(), clusters.size() * order * order, workers,
                 [&](std::size_t k) { result[k] = sets[k].compute_total_variance({}); });
  return result;
}

}  // namespace

ClusterAdjustment adjust_clusters(const ClusteredRows& rows, double exponent,
                                  const Workers& workers) {
  std::vector<ClusterMoments> moments = compute_cluster_moments(rows, workers);
  const std::size_t rank = rows.get_solution().rank();
  ClusterAdjustment result{std::vector<AdjustedCluster>(moments.size()), arma::mat(rank, 0)};
  // Threads may not call LAPACK. The leverages sum to the rank, so few clusters are left for it.
  std::vector<char> has_high_leverage(moments.size());
  const std::size_t order = rows.count_coordinates();
  for_each_index(moments.size(), 8 * order * order * order, workers, [&](std::size_t g) {
    AdjustedCluster& cluster = result.clusters[g];
    cluster.transposed_factor = moments[g].factor.t();
    cluster.adjusted_factor = std::move(moments[g].factor);
    cluster.adjusted_score = cluster.score = moments[g].score;
    if (exponent == 0) return;
    const arma::mat gram = crossprod(cluster.adjusted_factor, cluster.adjusted_factor, {});
    const double norm = std::sqrt(sum_of_squares(gram));
    has_high_leverage[g] = static_cast<char>(norm > 0.25);
    if (has_high_leverage[g] != 0) return;
    apply_correction(sum_binomial_series(gram, norm, exponent), gram, cluster);
  });
  for (std::size_t g = 0; g < moments.size(); ++g) {
    if (has_high_leverage[g] == 0) continue;
    AdjustedCluster& cluster = result.clusters[g];
    const arma::mat gram = crossprod(cluster.adjusted_factor, cluster.adjusted_factor, workers);
    arma::mat vectors;
    apply_correction(transform_eigenvalues(gram, exponent, vectors, workers), gram, cluster);
    arma::mat directions = cluster.expand_directions(vectors);
    directions.resize(rank, directions.n_cols);
    const arma::uvec kept =
        arma::find(arma::sum(arma::square(directions), 0) > kSquaredCosineTolerance);
    result.non_estimable.insert_cols(result.non_estimable.n_cols, directions.cols(kept));
    workers.poll(static_cast<double>(g) / static_cast<double>(moments.size()));
  }
  return result;
}

arma::mat project_scores(const ClusterAdjustment& adjustment, const arma::mat& directions,
                         const Workers& workers) {
  arma::mat scores(directions.n_rows, adjustment.clusters.size());
  for (std::size_t g = 0; g < scores.n_cols; ++g) {
    scores.col(g) = adjustment.clusters[g].adjusted_score;
  }
  return crossprod(scores, directions, workers);
}

std::vector<double> compute_satterthwaite_df(const ClusterAdjustment& adjustment,
                                             const arma::mat& directions, std::size_t size,
                                             double max_operations, const Workers& workers) {
  const std::size_t order = directions.n_rows;
  const std::size_t cluster_count = adjustment.clusters.size();
  std::vector<double> result(directions.n_cols / size, kMissing);
  const double operations = static_cast<double>(cluster_count * std::min(cluster_count, order)) *
                            static_cast<double>(order * size * size);
  if (size >= cluster_count || operations > max_operations) return result;

  const arma::mat units =
      directions.each_row() / arma::sqrt(arma::sum(arma::square(directions), 0));
  const arma::mat cosines =
      crossprod(arma::resize(adjustment.non_estimable, order, adjustment.non_estimable.n_cols),
                units, workers);
  Indices estimable;
  for (std::size_t k = 0; k < result.size(); ++k) {
    const arma::span set(k * size, (k + 1) * size - 1);
    const double square = cosines.is_empty() ? 0 : sum_of_squares(cosines.cols(set));
    if (directions.cols(set).is_zero()) result[k] = static_cast<double>(cluster_count - 1);
    if (units.cols(set).is_finite() && square <= kSquaredCosineTolerance) estimable.push_back(k);
  }
  // In batches, which limit the memory for the products T_g.
  const std::size_t batch_size =
      std::min<std::size_t>(4'000'000 / (cluster_count * order * size), 1023) + 1;
  for (std::size_t first = 0; first < estimable.size(); first += batch_size) {
    const std::size_t count = std::min(batch_size, estimable.size() - first);
    arma::mat batch(order, count * size);
    for (std::size_t k = 0; k < count; ++k) {
      std::copy_n(units.colptr(estimable[first + k] * size), order * size, batch.colptr(k * size));
    }
    const auto poll = [&](double /*fraction_done*/) {
      workers.poll(static_cast<double>(first) / static_cast<double>(estimable.size()));
    };
    const std::vector<double> variances =
        compute_total_variances(adjustment.clusters, batch, size, {workers.threads, poll});
    for (std::size_t k = 0; k < count; ++k) {
      result[estimable[first + k]] = static_cast<double>(size * (size + 1)) / variances[k];
    }
  }
  return result;
}

}  // namespace leastsq
