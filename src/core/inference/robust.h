// Sandwich covariances of Z'y, rank by rank, before any small-sample factor. In Z coordinates the
// bread is the identity, so each is a sum of outer products of the scores w e z.
#pragma once

#include <vector>

#include "core/data/design.h"
#include "core/data/time_index.h"
#include "core/solver/solution.h"

namespace leastsq {

struct Sandwich {
  const Design& design;
  const Solution& solution;
  const double* residuals;  // In the user's units.
  const Workers& workers;
};

struct Meat {
  std::vector<double> covariance;
  // The unit directions of rows with leverage 1, which are left out.
  std::vector<double> non_estimable;
  Indices full_leverage_rows;
};

// Each row on its own, its square divided by (1 - leverage)^power. The design's weights include
// `frequency`, which may be null.
Meat compute_row_meat(const Sandwich& sandwich, const double* frequency, int power);

// Scores summed by cluster; `cluster` counts from 1 to `count`.
Meat compute_cluster_meat(const Sandwich& sandwich, const int* cluster, std::size_t count);

// The two steps of compute_cluster_meat(), for clusters that span batches: the sums of the scores,
// rank by `count`, and the sum of the outer products of such columns.
std::vector<double> sum_cluster_scores(const Sandwich& sandwich, const int* cluster,
                                       std::size_t count);
std::vector<double> sum_outer_products(const double* scores, std::size_t rank, std::size_t count);

// Newey and West's, with Bartlett weights by the distance in time within units. The scores are
// summed by `cell`, each row's index from 1 into the sorted and distinct `cells`. If it is null,
// the rows are the cells.
Meat compute_lagged_meat(const Sandwich& sandwich, int lag, const TimeIndex& cells,
                         const int* cell);

}  // namespace leastsq
