// Least squares and two-stage least squares on repeated samples with one endogenous column.
#pragma once

#include <array>

#include "core/inference/sampling.h"

namespace leastsq {

// The instruments stay fixed. In the weighted rows, the endogenous column is its mean plus an error
// v, and the model's error is spread * (correlation * v + sqrt(1 - correlation^2) * e).
struct EndogenousModel {
  Estimator first_stage;       // The instruments, fitted to the means of the endogenous column.
  std::size_t included_count;  // The first instruments are the model's other columns.
  std::vector<double> spread;
  double correlation;
};

// The estimates minus the true coefficients, with the endogenous column last: by least squares,
// then by two-stage least squares. A sample takes v and then e from `draw`.
std::array<Draws, 2> simulate_endogenous(const EndogenousModel& model, std::size_t samples,
                                         const DrawErrors& draw, const Workers& workers);

}  // namespace leastsq
