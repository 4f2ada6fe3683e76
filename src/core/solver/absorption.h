// The coefficients of a design's columns on its absorbed effects.
#pragma once

#include <vector>

#include "core/solver/solution.h"

namespace leastsq {

// The arrays of Effects that have these names. They are empty unless the solve was refined.
struct Absorption {
  std::vector<double> corrections;
  std::vector<double> thresholds;
  std::vector<double> errors;
  double total_norm = 0;  // Of the response about its mean.
  bool is_converged = true;
};

// Writes Effects::coefficients to `coefficients`; those that `design` already has are ignored. The
// solve is refined in double-double if `precise`, or if a residualized column would otherwise keep
// fewer than 11 digits. Throws NotFinite as accumulate_moments() does.
Absorption absorb_effects(Design design, bool precise, double* coefficients,
                          const Workers& workers);

// Whether a solution amplifies the errors of unrefined coefficients past the 10th digit.
bool needs_precise_effects(const Solution& solution);

}  // namespace leastsq
