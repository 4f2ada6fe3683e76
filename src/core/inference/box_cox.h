// The residual sums of squares behind the Box-Cox profile likelihood.
#pragma once

#include <vector>

#include "core/data/design.h"
#include "core/numeric/workers.h"
#include "core/solver/solution.h"

namespace leastsq {

// For each of `powers`, the weighted residual sum of squares of (y^power - 1) / power on the
// solution's columns. `log_response` has log(y) for each row. An overflow gives NaN or infinity.
std::vector<double> compute_box_cox_squares(const Design& design, const Solution& solution,
                                            const double* log_response,
                                            const std::vector<double>& powers,
                                            const Workers& workers);

}  // namespace leastsq
