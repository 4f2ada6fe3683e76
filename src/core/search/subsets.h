// Exact best subsets.
#pragma once

#include <cstddef>
#include <vector>

#include "core/numeric/workers.h"
#include "core/search/projection.h"

namespace leastsq::search {

// The `model_count` models with the least RSS at each size from 1 to `max_size` terms, among those
// that satisfy the hierarchy principle and contain the kept terms. They are ordered by size, the
// best first, and are the same for any number of threads.
std::vector<Terms> find_best_subsets(const Candidates& candidates, std::size_t model_count,
                                     std::size_t max_size, const Workers& workers);

}  // namespace leastsq::search
