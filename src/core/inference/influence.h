// The effect of deleting each case from a fit, from one pass over the rows.
#pragma once

#include "core/data/design.h"
#include "core/solver/solution.h"

namespace leastsq {

// Arrays with an entry per row, to fill in the user's units; null when not requested. A case with
// leverage 1 has residual 0, so its scaled residuals and Cook's distance are NaN.
struct Influence {
  double* leverage = nullptr;
  double* standardized = nullptr;
  double* cooks_distance = nullptr;
  double* sigma = nullptr;        // s without the case.
  double* studentized = nullptr;  // Only with `sigma`.
  double* changes = nullptr;      // b minus b without the case: a column per kept column.
};

// The design's weights include `frequency`, which may be null; a row then stands for that many
// cases, of which one is left out. Returns the square root of PRESS.
double compute_influence(const Design& design, const Solution& solution, const double* residuals,
                         const double* frequency, const Influence& out, const Workers& workers);

}  // namespace leastsq
