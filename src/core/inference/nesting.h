// Whether one fit is nested in another on the same rows, and the test between them.
#pragma once

#include <optional>

#include "core/solver/solution.h"

namespace leastsq {

struct Comparison {
  // The first of the small model's directions that lies outside the large model, or its rank if
  // only its fitted values do, as with another offset. Nothing if it is nested.
  std::optional<std::size_t> outside;
  double extra_norm = 0;             // The distance between the fitted values, in the user's units.
  double statistic = kMissing;       // F, if the large model has a robust covariance.
  std::vector<double> directions{};  // Those that this F tests, in Z coordinates.
};

// `joint` has the large model's augmented columns first, the small one's at `small_indices`, and as
// its response the large model's offset minus the small one's. Without it, `small_indices` are
// columns of the large model, whose offset is the same.
Comparison compare_nested(const Solution& small, const Solution& large,
                          const std::optional<Moments>& joint, const Indices& small_indices,
                          const Workers& workers);

}  // namespace leastsq
