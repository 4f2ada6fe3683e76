// Least squares on rows in memory, at the lowest precision level that is accurate enough.
#pragma once

#include "core/solver/refinement.h"

namespace leastsq {

// Refines `solution` until the residuals in `results` have converged.
void fill_rows(const Design& design, Solution& solution, const RowResults& results,
               const Workers& workers);

// `need_total` is whether R^2 is requested; without an intercept it can raise the precision level.
Solution estimate_in_memory(const Design& design, const RowResults& results, bool need_total,
                            const Workers& workers);

}  // namespace leastsq
