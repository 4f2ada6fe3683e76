// Linear hypotheses L b = c, for tests and for restricted estimates.
#pragma once

#include <vector>

#include "core/solver/solution.h"

namespace leastsq {

// In the user's units.
struct Equations {
  std::vector<double> left;  // L': a column per equation, a row per model column.
  std::vector<double> right;
  // Use only the estimable subspace of the equations' span, as when a term is dropped.
  bool estimable_part = false;
  std::vector<double> left_low = {};  // The low parts of `left`, if it is in double-double.
};

// The equations in Z coordinates.
struct Constraint {
  DoubleDoubleMatrix functions;   // T'L'
  DoubleDoubleMatrix gaps;        // L b - c
  DoubleDoubleMatrix directions;  // An orthonormal basis of the functions.
  DoubleDoubleMatrix distance;    // How far Z'y is from the hypothesis along each direction.
  std::vector<double> units;      // Turn each gap into the user's units.
  Indices not_estimable;          // If either list is not empty, the other fields are invalid.
  Indices contradictory;
};

Constraint build_constraint(const Solution& solution, const Equations& equations,
                            const Workers& workers);

// The least-squares solution that satisfies the constraint.
Solution restrict_solution(const Solution& solution, const Constraint& constraint);

}  // namespace leastsq
