// Directions in Z coordinates with leverage 1 in a cluster: unit vectors a for which Za is 0 in all
// other rows. The residuals are orthogonal to them within every cluster, for any response, so a
// sandwich covariance cannot estimate their variance.
//
// They are the eigenvectors, with eigenvalue 1, of the cluster's Z'WZ. One weighted sum of those
// matrices serves all clusters: if cluster g has the multiplier r_g, its directions are the
// eigenvectors of the sum with eigenvalue r_g. Cluster codes are 1-based.
#pragma once

#include <vector>

#include "core/data/design.h"
#include "core/solver/solution.h"

namespace leastsq {

// Whether a meat may have a null space. If not, no row or cluster has a direction of leverage 1.
bool is_nearly_singular(const std::vector<double>& meat, const Solution& solution,
                        const Workers& workers);
// An orthonormal basis of a subspace that contains the null space of `meat`.
std::vector<double> find_null_space(const std::vector<double>& meat, const Solution& solution);

struct ClusterLeverages {
  std::vector<double> sums;  // By cluster. Below 1, the cluster has no direction of leverage 1.
  // The clusters whose only such direction is their indicator, as with a dummy per cluster.
  // They need no eigendecomposition. Valid only if the design has all of the fit's rows.
  Indices indicator_clusters;
  std::vector<double> indicator_directions;
};

// Looks for indicators only if `cluster_count` is at most the rank.
ClusterLeverages sum_cluster_leverages(const Design& design, const Solution& solution,
                                       const int* cluster, std::size_t cluster_count,
                                       const Workers& workers);

std::vector<double> make_cluster_multipliers(std::size_t cluster_count);

// Z'WZ with each row's weight times its entry of `multipliers`.
std::vector<double> compute_multiplied_gram(const Design& design, const Solution& solution,
                                            const double* multipliers, const Workers& workers);

// The eigenvectors of that `gram` whose eigenvalue is one of the clusters' `multipliers`.
std::vector<double> match_eigenvectors(const std::vector<double>& gram, std::size_t rank,
                                       const std::vector<double>& multipliers);

}  // namespace leastsq
