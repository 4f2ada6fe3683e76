// The QR decomposition of the weighted model matrix, in LINPACK's layout, for code written for lm.
// X = Z R has the same Householder vectors as Z, so Q is accurate however ill conditioned X is.
#pragma once

#include <vector>

#include "core/data/design.h"
#include "core/solver/solution.h"

namespace leastsq {

// R with a positive diagonal, rank by model column, in the user's units. Not for restricted fits.
std::vector<double> compute_triangular_factor(const Solution& solution);

struct Reflections {
  std::vector<double> leading;  // Each vector's first entry: LINPACK's qraux.
  std::vector<double> signs;    // Of R's rows.
  Indices pivot;                // The model columns, with the aliased ones last.
};

// Fills `packed`, rows by model columns, with R and the vectors under it. No weight may be 0.
Reflections compute_householder_qr(const Design& design, const Solution& solution, double* packed,
                                   const Workers& workers);

// Replaces y by Q'y. `packed` and the first `rank` of `leading` are from compute_householder_qr().
void apply_reflections(const double* packed, std::size_t rows, const std::vector<double>& leading,
                       double* y, const Workers& workers);

}  // namespace leastsq
