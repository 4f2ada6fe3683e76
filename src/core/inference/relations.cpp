#include "core/inference/relations.h"

namespace leastsq {
namespace {

Relation make_relation(const Solution& solution, std::size_t column, bool exact, Span relation) {
  const Moments& moments = solution.moments;
  // The relation's own error is its residual; multipliers that it could explain are left out.
  const double size = compute_relation_size(moments.sums, relation, solution.width());
  const double negligible = exact ? 1e3 * kAliasTolerance * size : 10;
  Relation result{
      column - solution.first(), exact, exact && is_rounded_relation(moments, relation), {}};
  for (std::size_t k = solution.first(); k < solution.width(); ++k) {
    const bool is_significant =
        k != column && std::abs(relation.hi[k]) * moments.norm(k) > negligible;
    const double unit = moments.scale[k] / moments.scale[column];
    result.multipliers.push_back(is_significant ? -(relation[k] / relation[column]).hi * unit : 0);
  }
  return result;
}

}  // namespace

std::vector<double> compute_relation_tolerances(const Solution& solution) {
  std::vector<double> tolerances;
  for (std::size_t a = 0; a < solution.basis.aliased.size(); ++a) {
    const Span relation = solution.basis.relations.column(a);
    const double size = compute_relation_size(solution.moments.sums, relation, solution.width());
    // Both the multipliers and the function's own values have rounding errors.
    tolerances.push_back(100 * kAliasTolerance * size +
                         2 * solution.moments.bound_rounding(relation));
  }
  return tolerances;
}

std::vector<Relation> find_relations(const Solution& solution) {
  const Basis& basis = solution.basis;
  std::vector<Relation> result;
  for (std::size_t a = 0; a < basis.aliased.size(); ++a) {
    result.push_back(make_relation(solution, basis.aliased[a], true, basis.relations.column(a)));
  }
  // T's diagonal is 1 over each column's residual on the earlier ones, unless it is restricted.
  for (std::size_t k = 0; k < solution.rank() && solution.rank() == basis.kept.size(); ++k) {
    const std::size_t column = basis.kept[k];
    if (std::abs(basis.whitener(column, k).hi) * solution.moments.norm(column) > 1e7) {
      result.push_back(make_relation(solution, column, false, basis.whitener.column(k)));
    }
  }
  return result;
}

}  // namespace leastsq
