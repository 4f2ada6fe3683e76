// The coefficients and the overall hypothesis as directions in Z coordinates.
#pragma once

#include "core/numeric/algebra.h"
#include "core/solver/solution.h"

namespace leastsq {

// Each model column's coefficient as a function of Z'y.
inline arma::mat get_coefficient_directions(const Solution& solution) {
  return to_doubles(solution.basis.whitener).tail_rows(solution.width() - solution.first()).t();
}

// The user's unit of each coefficient; NaN where aliased.
inline arma::vec get_units(const Solution& solution) {
  arma::vec result(solution.width() - solution.first());
  result.fill(kMissing);
  for (const std::size_t j : solution.basis.kept) result[j - solution.first()] = solution.unit(j);
  return result;
}

// An orthonormal basis of the directions that the overall F tests.
inline arma::mat get_slope_directions(const Solution& solution) {
  const DoubleDoubleMatrix ones =
      submatrix(solution.moments.sums, make_index_range(0, solution.width()),
                solution.centred ? Indices{0} : Indices{});
  return compute_complement(to_doubles(transposed_product(solution.basis.whitener, ones)));
}

}  // namespace leastsq
