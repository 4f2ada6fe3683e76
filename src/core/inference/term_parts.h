// A prediction as a constant plus one part for each term.
#pragma once

#include "core/solver/solution.h"

namespace leastsq {

// The solution from which predict() computes one term's part from a design of that term alone.
// `columns` are the term's augmented columns. With an intercept they are centred at their means in
// `centering`, which has the solution's scale.
Solution extract_term_part(const Solution& solution, const Indices& columns,
                           const Moments& centering);

// The prediction minus the sum of the per-term contributions: the prediction at the means, or 0
// without an intercept.
double compute_constant_part(const Solution& solution, const Moments& centering);

}  // namespace leastsq
