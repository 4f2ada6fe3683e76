// Linear functions of the coefficients whose multipliers are products, such as 3 x^2 z. These are
// formed in double-double: far from the origin, the terms of a polynomial's slope nearly cancel.
#pragma once

#include <functional>
#include <vector>

#include "core/solver/solution.h"

namespace leastsq {

// A function is the sum of these times their model columns' coefficients.
struct Multiplier {
  std::size_t column;
  DoubleDouble value;
};
using LinearFunction = std::vector<Multiplier>;

struct FunctionValues {
  std::vector<double> estimates;
  std::vector<double> std_errors;
  Indices not_estimable;           // Their values take aliased coefficients to be 0.
  std::vector<double> directions;  // In Z coordinates, if the covariance is robust.
};

// Estimates function(0), ..., function(count - 1).
FunctionValues evaluate_functions(const Solution& solution, std::size_t count,
                                  const std::function<LinearFunction(std::size_t)>& function,
                                  const Workers& workers);

}  // namespace leastsq
