// Each cluster's moments in Z coordinates: B = Z'WZ and the score s = Z'We over its rows. The
// matrices B sum to the identity, and their eigenvalues are the clusters' leverages.
#pragma once

#include <vector>

#include "core/data/design.h"
#include "core/numeric/algebra.h"
#include "core/solver/solution.h"

namespace leastsq {

struct ColumnBlock {
  Design design;
  Solution solution;
};

// The fitted rows. The first block has the fit's own columns. Any other has columns orthogonal to
// those, which also enter the hat matrix: absorbed effects that are not nested in the clusters.
struct ClusteredRows {
  std::vector<ColumnBlock> blocks;
  const double* residuals = nullptr;  // In the user's units.
  const int* cluster = nullptr;       // By row, from 1 to `cluster_count`.
  std::size_t cluster_count = 0;

  const Solution& get_solution() const { return blocks.front().solution; }
  // The number of Z coordinates in all blocks.
  std::size_t count_coordinates() const;
  // Directions in the coordinates of the first block, with zeros for those of the others.
  arma::mat extend_directions(const arma::mat& directions) const;
};

struct ClusterMoments {
  // B = L L'. L has no more columns than the cluster has rows.
  arma::mat factor;
  arma::vec score;
  arma::vec reduced_score;  // The y for which L y = s.
};

// The moments of the clusters that have a row of positive weight, in the order of their codes.
std::vector<ClusterMoments> compute_cluster_moments(const ClusteredRows& rows,
                                                    const Workers& workers);

}  // namespace leastsq
