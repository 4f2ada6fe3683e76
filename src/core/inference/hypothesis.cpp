#include "core/inference/hypothesis.h"

#include "core/inference/estimates.h"
#include "core/inference/relations.h"
#include "core/numeric/algebra.h"
#include "core/numeric/kernels.h"

namespace leastsq {
namespace {

double compute_column_norm(const DoubleDoubleMatrix& a, std::size_t j) {
  return std::sqrt(kernels().dot(a.column(j), a.column(j), a.rows).hi);
}

// A column per equation: L' by augmented column, then c, scaled to a largest factor near 1.
DoubleDoubleMatrix scale_equations(const Solution& solution, const Equations& equations,
                                   std::vector<double>& units) {
  const std::size_t columns = solution.width() - solution.first();
  const std::vector<double>& scale = solution.moments.scale;
  const std::vector<double>& low = equations.left_low;
  DoubleDoubleMatrix result(solution.width() + 1, equations.right.size());
  for (std::size_t e = 0; e < result.columns; ++e) {
    double* equation = result.column(e).hi;
    double largest = 0;
    for (std::size_t j = solution.first(); j < solution.width(); ++j) {
      equation[j] = equations.left[j - solution.first() + e * columns] * scale[j];
      largest = std::max(largest, std::abs(equation[j]));
    }
    const double size = largest > 0 ? std::ldexp(1.0, std::ilogb(largest)) : 1;
    for (std::size_t j = 0; j < solution.width(); ++j) equation[j] /= size;
    for (std::size_t j = solution.first(); j < solution.width() && !low.empty(); ++j) {
      result.column(e).lo[j] = low[j - solution.first() + e * columns] * scale[j] / size;
    }
    units.push_back(size / scale[solution.width()]);
    equation[solution.width()] = equations.right[e] / units.back();
  }
  return result;
}

// Lists the equations that the data cannot estimate. If `eliminate`, it instead uses one of them
// per relation as a pivot to make the others estimable, and reduces that one to 0 = 0.
Indices find_not_estimable(const Solution& solution, DoubleDoubleMatrix& equations,
                           bool eliminate) {
  const DoubleDoubleMatrix& relations = solution.basis.relations;
  if (relations.columns == 0) return {};
  const std::vector<double> tolerances = compute_relation_tolerances(solution);
  DoubleDoubleMatrix functions = transposed_product(solution.basis.whitener, equations);
  for (std::size_t a = 0; a < relations.columns; ++a) {
    Indices not_estimable;
    std::vector<DoubleDouble> values;
    for (std::size_t e = 0; e < equations.columns; ++e) {
      const DoubleDouble value =
          kernels().dot(relations.column(a), equations.column(e), relations.rows);
      if (std::abs(value.hi) > tolerances[a] * compute_column_norm(functions, e)) {
        not_estimable.push_back(e);
        values.push_back(value);
      }
    }
    if (!eliminate && !not_estimable.empty()) return not_estimable;
    for (std::size_t k = 0; k < not_estimable.size(); ++k) {
      for (DoubleDoubleMatrix* matrix : {&equations, &functions}) {
        const DoubleDouble factor = k + 1 == not_estimable.size() ? -1 : -values[k] / values.back();
        kernels().add_scaled(matrix->column(not_estimable[k]), factor,
                             matrix->column(not_estimable.back()), matrix->rows);
      }
    }
  }
  return {};
}

}  // namespace

Constraint build_constraint(const Solution& solution, const Equations& equations,
                            const Workers& workers) {
  Constraint result;
  const std::size_t y = solution.width();
  DoubleDoubleMatrix scaled = scale_equations(solution, equations, result.units);
  result.not_estimable = find_not_estimable(solution, scaled, equations.estimable_part);
  result.functions = transposed_product(solution.basis.whitener, scaled);
  result.gaps = transposed_product(scaled, solution.coefficients);
  std::vector<double> sizes(scaled.columns);
  for (std::size_t e = 0; e < scaled.columns; ++e) {
    // A function that the fit's own restrictions fix is 0 in Z coordinates, up to rounding error.
    double function_bound = 0;
    double terms = std::abs(scaled(y, e).hi);
    for (std::size_t j = 0; j < y; ++j) {
      const double factor = std::abs(scaled(j, e).hi);
      terms += factor * std::abs(solution.coefficients(j).hi);
      for (std::size_t k = 0; k < solution.rank() && factor > 0; ++k) {
        function_bound += factor * std::abs(solution.basis.whitener(j, k).hi);
      }
    }
    if (compute_column_norm(result.functions, e) < 1e-15 * function_bound) {
      for (std::size_t k = 0; k < solution.rank(); ++k) result.functions.set(k, e, 0);
    }
    result.gaps.set(e, 0, result.gaps(e) - scaled(y, e));
    sizes[e] = terms + function_bound * std::sqrt(solution.total_square);
  }

  const Basis basis = compute_basis(transposed_product(result.functions, result.functions), 0,
                                    scaled.columns, workers);
  result.directions = product(result.functions, basis.whitener);
  result.distance = transposed_product(basis.whitener, result.gaps);
  // An equation that follows from the earlier ones must agree with them.
  const DoubleDoubleMatrix inconsistency = transposed_product(basis.relations, result.gaps);
  for (std::size_t a = 0; a < basis.aliased.size(); ++a) {
    double size = 0;
    for (std::size_t e = 0; e < sizes.size(); ++e)
      size += std::abs(basis.relations(e, a).hi) * sizes[e];
    if (std::abs(inconsistency(a).hi) > 1e-12 * size)
      result.contradictory.push_back(basis.aliased[a]);
  }
  return result;
}

Solution restrict_solution(const Solution& solution, const Constraint& constraint) {
  const DoubleDoubleMatrix& fixed = constraint.directions;
  if (fixed.columns == 0) return solution;
  DoubleDoubleMatrix free = to_double_double(compute_complement(to_doubles(fixed)));
  add_to(free, product(fixed, transposed_product(fixed, free)), -1);

  Solution result = solution;
  const DoubleDoubleMatrix& whitener = solution.basis.whitener;
  result.basis.whitener = product(whitener, free);
  add_to(result.coefficients, product(whitener, product(fixed, constraint.distance)), -1);
  const double extra = sum_of_squares(constraint.distance).hi;
  const bool still_exact =
      solution.residual_square == 0 &&
      std::sqrt(extra) <= kAliasTolerance * solution.moments.norm(solution.width());
  if (!still_exact) result.residual_square += extra;
  // Remove the rounding error from coefficients that the restrictions fix, or fix at 0.
  const arma::vec before = arma::sum(arma::abs(to_doubles(whitener)), 1);
  const arma::vec after = arma::sum(arma::abs(to_doubles(result.basis.whitener)), 1);
  for (const arma::uword j : arma::uvec(arma::find(after <= 1e-16 * before))) {
    for (std::size_t k = 0; k < result.rank(); ++k) result.basis.whitener.set(j, k, 0);
    const double size = std::abs(solution.coefficients(j).hi);
    if (std::abs(result.coefficients(j).hi) <= 1e-16 * size) result.coefficients.set(j, 0, 0);
  }
  return result;
}

}  // namespace leastsq
