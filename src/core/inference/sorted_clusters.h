// The cluster meat for rows whose cluster codes never decrease. Each cluster is then one run of
// rows, so the threads sum the clusters within a tile, and only its two ends are merged serially.
#pragma once

#include <vector>

#include "core/inference/robust.h"

namespace leastsq {

std::vector<double> compute_sorted_cluster_meat(const Sandwich& sandwich, const int* cluster);

}  // namespace leastsq
