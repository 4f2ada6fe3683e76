#include "core/inference/nesting.h"

#include "core/inference/estimates.h"
#include "core/numeric/algebra.h"

namespace leastsq {
namespace {

// Combinations of a solution's augmented columns, times `factor`, as combinations of `joint`'s.
DoubleDoubleMatrix embed_combinations(const DoubleDoubleMatrix& combinations,
                                      const Solution& solution, const Moments& joint,
                                      const Indices& small_indices, double factor = 1) {
  DoubleDoubleMatrix result(joint.width() + 1, combinations.columns);
  for (std::size_t k = 0; k < combinations.rows; ++k) {
    const double unit = solution.moments.scale[k] / joint.scale[small_indices[k]] * factor;
    for (std::size_t j = 0; j < result.columns; ++j) {
      result.set(small_indices[k], j, combinations(k, j) * unit);
    }
  }
  return result;
}

}  // namespace

Comparison compare_nested(const Solution& small, const Solution& large,
                          const std::optional<Moments>& joint, const Indices& small_indices,
                          const Workers& workers) {
  const Moments& moments = joint ? *joint : large.moments;
  const std::size_t y = moments.width();
  const Indices large_indices = make_index_range(0, large.width());
  const DoubleDoubleMatrix basis =
      embed_combinations(large.basis.whitener, large, moments, large_indices);
  const auto coordinates = [&](const DoubleDoubleMatrix& x) {
    return transposed_product(basis, product(moments.sums, x));
  };
  const auto norm = [&](const DoubleDoubleMatrix& x) {
    return compute_norm(moments.sums, x.column(), x.rows);
  };
  // Bases such as poly() agree with raw powers to only about 10 digits, hence the 1e-7.
  const auto is_outside_span = [&](DoubleDoubleMatrix x, double tolerance) {
    const double full_norm = norm(x);
    add_to(x, product(basis, coordinates(x)), -1);
    const double size = compute_relation_size(moments.sums, x.column(), x.rows);
    return norm(x) > 1e-7 * full_norm + 10 * kAliasTolerance * size +
                         moments.bound_rounding(x.column()) + tolerance;
  };

  const double unit = large.length(1);
  DoubleDoubleMatrix difference =
      embed_combinations(large.coefficients, large, moments, large_indices);
  add_to(
      difference,
      embed_combinations(small.coefficients, small, moments, small_indices, small.length(1) / unit),
      -1);
  if (joint) difference.set(y, 0, 1 / (moments.scale[y] * unit));
  const DoubleDoubleMatrix distance = coordinates(difference);
  Comparison result{std::nullopt, large.length(sum_of_squares(distance).hi), kMissing};

  const bool check = joint || large.rank() < large.basis.kept.size();
  if (!check && large.covariance.empty()) return result;
  const DoubleDoubleMatrix small_basis =
      embed_combinations(small.basis.whitener, small, moments, small_indices);
  for (std::size_t j = 0; check && j <= small.rank(); ++j) {
    const double tolerance = 1e-7 * std::sqrt(large.residual_square) +
                             kAliasTolerance * large.moments.norm(large.width());
    if (j < small.rank()
            ? is_outside_span(submatrix(small_basis, make_index_range(0, y + 1), {j}), 0)
            : is_outside_span(difference, tolerance)) {
      result.outside = j;
      return result;
    }
    workers.poll(static_cast<double>(j) / static_cast<double>(small.rank() + 1));
  }
  if (!large.covariance.empty() && small.rank() < large.rank()) {
    const DoubleDoubleMatrix added =
        to_double_double(compute_complement(to_doubles(coordinates(small_basis))));
    result.statistic =
        compute_wald_statistic(large, added, transposed_product(added, distance), workers);
    result.directions = added.get_high_parts();
  }
  return result;
}

}  // namespace leastsq
