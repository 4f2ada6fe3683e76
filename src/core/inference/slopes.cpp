#include "core/inference/slopes.h"

#include "core/inference/estimates.h"
#include "core/inference/hypothesis.h"

namespace leastsq {

FunctionValues evaluate_functions(const Solution& solution, std::size_t count,
                                  const std::function<LinearFunction(std::size_t)>& function,
                                  const Workers& workers) {
  FunctionValues result;
  for (std::size_t f = 0; f < count; ++f) {
    const std::vector<double> zeros(solution.width() - solution.first());
    Equations equation{zeros, {0}, false, zeros};
    const Target left{equation.left.data(), equation.left_low.data()};
    for (const auto& [column, value] : function(f)) left.set(column, left[column] + value);
    const Constraint constraint = build_constraint(solution, equation, workers);
    result.estimates.push_back(constraint.gaps(0).hi * constraint.units[0]);
    result.std_errors.push_back(compute_std_errors(solution, constraint.functions, workers)[0] *
                                constraint.units[0]);
    if (!constraint.not_estimable.empty()) result.not_estimable.push_back(f);
    for (std::size_t k = 0; k < solution.rank() && !solution.covariance.empty(); ++k) {
      result.directions.push_back(constraint.functions(k).hi);
    }
    workers.poll(static_cast<double>(f) / static_cast<double>(count));
  }
  return result;
}

}  // namespace leastsq
