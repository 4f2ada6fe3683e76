// PRESS of submodels: the sum of squared errors in predicting each case from the other cases.
#pragma once

#include <vector>

#include "core/data/design.h"
#include "core/solver/solution.h"

namespace leastsq::search {

// Each of `models` is a set of the design's augmented columns. Returns the square root of its
// PRESS, or NaN if a case has leverage 1. `frequency` is as for compute_influence().
std::vector<double> compute_press_norms(const Design& design, const Solution& solution,
                                        const std::vector<Indices>& models, const double* frequency,
                                        const Workers& workers);

}  // namespace leastsq::search
