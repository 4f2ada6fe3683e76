// The CR2 and CR3 covariances (Bell and McCaffrey; Pustejovsky and Tipton). They multiply a
// cluster's residuals by a power of I - ZZ', a matrix of its rows by its rows. Since
// Z' f(ZZ') = f(Z'Z) Z', the same power of I - B can multiply its score instead.
#pragma once

#include <vector>

#include "core/inference/cluster_moments.h"

namespace leastsq {

// With F = (I - B)^-exponent, which is 0 along the directions of leverage 1.
struct AdjustedCluster {
  arma::mat transposed_factor;  // L'
  arma::mat adjusted_factor;    // F L
  arma::vec score;              // s
  arma::vec adjusted_score;     // F s

  // L'F times `directions`.
  arma::mat reduce_directions(const arma::mat& directions) const {
    return crossprod(adjusted_factor, directions, {});
  }
  // L times the result of reduce_directions(), that is, B F times the directions.
  arma::mat expand_directions(const arma::mat& reduced) const {
    return crossprod(transposed_factor, reduced, {});
  }
};

struct ClusterAdjustment {
  std::vector<AdjustedCluster> clusters;
  // The directions of leverage 1 in a cluster, in the coordinates of the fit's own columns.
  arma::mat non_estimable;
};

// `exponent` is 1/2 for CR2, 1 for CR3, and 0 for no adjustment.
ClusterAdjustment adjust_clusters(const ClusteredRows& rows, double exponent,
                                  const Workers& workers);

// The adjusted scores along some `directions`, with a row per cluster.
arma::mat project_scores(const ClusterAdjustment& adjustment, const arma::mat& directions,
                         const Workers& workers);

// The degrees of freedom of the CR2 covariance for each `size` consecutive columns of `directions`,
// which are orthogonal to one another. They are those of the Wishart distribution with the same
// total variance under independent errors: Satterthwaite's if `size` is 1. The result is NaN if it
// depends on a direction of leverage 1, or needs more than `max_operations`.
std::vector<double> compute_satterthwaite_df(const ClusterAdjustment& adjustment,
                                             const arma::mat& directions, std::size_t size,
                                             double max_operations, const Workers& workers);

}  // namespace leastsq
