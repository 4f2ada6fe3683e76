#include "core/inference/term_parts.h"

namespace leastsq {
namespace {

DoubleDouble evaluate_at_means(Span factors, const Indices& columns, const Moments& centering) {
  DoubleDouble sum = 0;
  for (const std::size_t j : columns) sum = sum + factors[j] * centering.sums(0, j);
  return sum / centering.sums(0, 0);
}

}  // namespace

Solution extract_term_part(const Solution& solution, const Indices& columns,
                           const Moments& centering) {
  Indices rows{0};
  rows.insert(rows.end(), columns.begin(), columns.end());
  const auto centred = [&](const DoubleDoubleMatrix& factors) {
    DoubleDoubleMatrix result = submatrix(factors, rows, make_index_range(0, factors.columns));
    for (std::size_t j = 0; j < factors.columns; ++j) {
      result.set(0, j,
                 solution.intercept ? -evaluate_at_means(factors.column(j), columns, centering)
                                    : DoubleDouble(0));
    }
    return result;
  };
  Solution part;
  part.coefficients = centred(solution.coefficients);
  part.basis.whitener = centred(solution.basis.whitener);
  part.residual_square = solution.residual_square;
  part.covariance = solution.covariance;
  part.non_estimable = solution.non_estimable;
  rows.push_back(solution.width());
  part.moments = solution.moments.select(rows);
  return part;
}

double compute_constant_part(const Solution& solution, const Moments& centering) {
  if (!solution.intercept) return 0;
  const Indices all = make_index_range(0, solution.width());
  return evaluate_at_means(solution.coefficients.column(), all, centering).hi * solution.length(1);
}

}  // namespace leastsq
