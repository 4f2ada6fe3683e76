// The values t that the Anderson-Rubin test accepts: g(t)' S(t)^-1 g(t) <= critical_value, where
// g(t) = g0 + t g1 has the covariance S(t) = S0 + t S1 + t^2 S2.
#pragma once

#include <array>
#include <vector>

namespace leastsq {

// A covariance of length 1 is that multiple of the identity. The result has the limits of disjoint
// intervals, in increasing order; they may be infinite.
std::vector<double> find_anderson_rubin_set(const std::array<std::vector<double>, 2>& effects,
                                            const std::array<std::vector<double>, 3>& covariances,
                                            double critical_value);

}  // namespace leastsq
