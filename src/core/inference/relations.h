// The linear relations among the model columns, and the estimability test that follows from them.
#pragma once

#include <vector>

#include "core/solver/solution.h"

namespace leastsq {

// By aliased column: the largest value that rounding can give a linear function on its relation,
// per unit of the function's length in Z coordinates. A larger value makes it not estimable.
std::vector<double> compute_relation_tolerances(const Solution& solution);

// A column as a combination of earlier ones: exactly, or to the 7 digits at which lm() drops it.
struct Relation {
  std::size_t column;
  bool exact;
  bool rounded;                     // Exact, but only to the storage precision of its inputs.
  std::vector<double> multipliers;  // 0 where negligible.
};

std::vector<Relation> find_relations(const Solution& solution);

}  // namespace leastsq
