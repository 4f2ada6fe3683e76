#include "core/inference/group_fits.h"

#include <algorithm>
#include <utility>

#include "core/inference/estimates.h"
#include "core/solver/estimator.h"

namespace leastsq {
namespace {

// The factor in doubles loses the sum of the variance inflations times 1e-16.
constexpr double kMaxGroupInflation = 1e4;
// Squared norms in this range need no scaling.
constexpr double kMaxGroupSquare = 1e140;
// With fewer rows per group, the general solver's fixed cost exceeds that of double-double sums.
constexpr std::size_t kMinRowsForOwnPass = 20'000;

// The inverse of the centred cross-products of the p predictors, by Gauss-Jordan elimination in
// place. Returns false if a pivot is not positive.
bool invert_centred_sums(double* a, std::size_t p) {
  for (std::size_t k = 0; k < p; ++k) {
    double* pivot_column = a + k * p;
    if (!(pivot_column[k] > 0)) return false;
    const double reciprocal = 1 / pivot_column[k];
    pivot_column[k] = 1;
    for (std::size_t i = 0; i < p; ++i) pivot_column[i] *= reciprocal;
    for (std::size_t j = 0; j < p; ++j) {
      if (j == k) continue;
      const double factor = std::exchange(a[k + j * p], 0);
      for (std::size_t i = 0; i < p; ++i) a[i + j * p] -= factor * pivot_column[i];
    }
  }
  return true;
}

// Calls visit(group, solution) on the calling thread for each of the `selected` groups
// that has a case. The solution is that of regress() on its rows, or null if a value is not finite.
template <class Visit>
void solve_group_rows(const Design& design, const RowGroups& groups, const Indices& selected,
                      ColumnView frequency, const RowResults& results, const Workers& workers,
                      Visit visit) {
  const std::vector<double> scale(design.width + 1, 1.0);
  GroupReader reader(design, scale, frequency);
  double done = 0;
  const Workers inner{workers.threads, [&](double) { workers.poll(done); }};
  for (std::size_t k = 0; k < selected.size(); ++k) {
    done = static_cast<double>(k) / static_cast<double>(selected.size());
    reader.select(groups.get_selection(selected[k]), groups.count_rows(selected[k]));
    if (reader.design.cases == 0) continue;
    try {
      const Solution solution = estimate_in_memory(reader.design, results, true, inner);
      visit(selected[k], &solution);
    } catch (const NotFinite&) {
      visit(selected[k], nullptr);
    }
  }
}

}  // namespace

void solve_group_moments(std::size_t group, const Moments& moments, const GroupEstimates& out) {
  const DoubleDoubleMatrix& sums = moments.sums;
  const std::size_t order = moments.width();  // The predictors, then the response.
  const std::size_t p = order - 1;
  const double df = moments.cases - static_cast<double>(order);
  out.statistic(group, GroupEstimates::kCases) = moments.cases;
  if (!(df > 0)) return;
  for (std::size_t j = 0; j <= order; ++j) {
    const double square = sums(j, j).hi;
    if (!(square < kMaxGroupSquare && square > 1 / kMaxGroupSquare)) return;
  }

  // Small problems use the stack, since an allocation costs as much as the solution.
  constexpr std::size_t kMaxStackLength = 512;
  double stack[kMaxStackLength];
  const std::size_t length = 3 * order * order + 6 * order;
  std::vector<double> heap(length > kMaxStackLength ? length : 0);
  double* next = heap.empty() ? stack : heap.data();
  const auto allocate = [&](std::size_t count) { return std::exchange(next, next + count); };
  const Target centred{allocate(order * order), allocate(order * order)};
  const Target means{allocate(order), allocate(order)};
  const Target gradient{allocate(order), allocate(order)};
  double* inverse = allocate(p * p);
  double* slopes = allocate(p);
  double* steps = allocate(p);

  const DoubleDouble reciprocal = 1 / sums(0, 0);
  for (std::size_t j = 0; j < order; ++j) {
    means.set(j, sums(0, j + 1) * reciprocal);
    for (std::size_t i = 0; i <= j; ++i) {
      const DoubleDouble sum = sums(i + 1, j + 1) - sums(0, i + 1) * means[j];
      centred.set(i + j * order, sum);
      centred.set(j + i * order, sum);
      if (j < p) inverse[i + j * p] = inverse[j + i * p] = sum.hi;
    }
  }
  if (!invert_centred_sums(inverse, p)) return;
  double inflation = 0;
  double uncentred_inflation = 0;
  for (std::size_t j = 0; j < p; ++j) {
    inflation += inverse[j + j * p] * centred.hi[j + j * order];
    uncentred_inflation += inverse[j + j * p] * sums(j + 1, j + 1).hi;
  }
  // Under the second limit, is_near_relation() is false for every column.
  if (!(inflation <= kMaxGroupInflation &&
        4 * static_cast<double>(p) * uncentred_inflation * kNearTolerance * kNearTolerance < 1)) {
    return;
  }

  // The slopes in doubles, then one refinement step with the gradient in double-double.
  const auto apply_inverse = [&](const double* x, double* result) {
    for (std::size_t j = 0; j < p; ++j) {
      result[j] = 0;
      for (std::size_t i = 0; i < p; ++i) result[j] += inverse[i + j * p] * x[i];
    }
  };
  const Span cross = centred + p * order;
  apply_inverse(cross.hi, slopes);
  for (std::size_t j = 0; j < p; ++j) {
    DoubleDouble sum = cross[j];
    for (std::size_t i = 0; i < p; ++i) sum = sum - centred[i + j * order] * slopes[i];
    gradient.set(j, sum);
  }
  apply_inverse(gradient.hi, steps);
  DoubleDouble model_square = 0;
  DoubleDouble intercept = means[p];
  double size = moments.norm(order);
  double intercept_variance = reciprocal.hi;
  for (std::size_t j = 0; j < p; ++j) {
    const DoubleDouble slope = exact_sum(slopes[j], steps[j]);
    model_square = model_square + cross[j] * slopes[j] + gradient.hi[j] * slope.hi;
    intercept = intercept - means[j] * slope;
    slopes[j] = slope.hi;
    size += std::abs(slope.hi) * moments.norm(j + 1);
    for (std::size_t i = 0; i < p; ++i) {
      intercept_variance += means.hi[i] * inverse[i + j * p] * means.hi[j];
    }
  }
  size += std::abs(intercept.hi) * moments.norm(0);
  const double residual_square = (cross[p] - model_square).hi;
  // The sums have 30 digits, so above this limit the residual sum of squares has 14.
  if (!(residual_square > 1e-16 * size * size)) return;

  const double variance = residual_square / df;
  out.coefficients[group] = intercept.hi;
  out.std_errors[group] = std::sqrt(variance * intercept_variance);
  for (std::size_t j = 0; j < p; ++j) {
    out.coefficients[group + (j + 1) * out.group_count] = slopes[j];
    out.std_errors[group + (j + 1) * out.group_count] = std::sqrt(variance * inverse[j + j * p]);
  }
  const auto model_df = static_cast<double>(p);
  const double r_squared = model_square.hi / cross.hi[p];
  out.statistic(group, GroupEstimates::kMethod) = 1;
  out.statistic(group, GroupEstimates::kRank) = model_df + 1;
  out.statistic(group, GroupEstimates::kSigma) = std::sqrt(variance);
  out.statistic(group, GroupEstimates::kResidualNorm) = std::sqrt(residual_square);
  out.statistic(group, GroupEstimates::kModelDf) = model_df;
  out.statistic(group, GroupEstimates::kRSquared) = r_squared;
  out.statistic(group, GroupEstimates::kAdjRSquared) =
      1 - (1 - r_squared) * (moments.cases - 1) / df;
  if (p > 0)
    out.statistic(group, GroupEstimates::kFStatistic) = model_square.hi / model_df / variance;
}

void estimate_groups(const Design& design, const int* codes, ColumnView frequency,
                     const GroupEstimates& out, const Workers& workers) {
  const std::size_t count = out.group_count;
  const bool has_large_groups = design.width > 8 && design.rows >= kMinRowsForOwnPass * count;
  if (design.intercept && design.offsets.empty() && !has_large_groups) {
    for_each_group_moments(design, codes, count, std::vector<double>(design.width + 1, 1.0),
                           frequency, workers, [&](std::size_t group, const Moments& moments) {
                             solve_group_moments(group, moments, out);
                           });
  }
  Indices unsolved;
  for (std::size_t group = 0; group < count; ++group) {
    if (std::isnan(out.statistic(group, GroupEstimates::kMethod))) unsolved.push_back(group);
  }
  if (unsolved.empty()) return;
  const auto store = [&](std::size_t group, const Solution* solution) {
    out.statistic(group, GroupEstimates::kMethod) = solution != nullptr ? 2 : 0;
    if (solution == nullptr) return;
    const Estimates estimates = compute_estimates(*solution, Workers{});
    for (std::size_t j = 0; j < estimates.coefficients.size(); ++j) {
      out.coefficients[group + j * count] = estimates.coefficients[j];
      out.std_errors[group + j * count] = estimates.std_errors[j];
    }
    out.statistic(group, GroupEstimates::kCases) = solution->moments.cases;
    out.statistic(group, GroupEstimates::kRank) = static_cast<double>(solution->rank());
    out.statistic(group, GroupEstimates::kSigma) = solution->length(solution->variance());
    out.statistic(group, GroupEstimates::kResidualNorm) =
        solution->length(solution->residual_square);
    out.statistic(group, GroupEstimates::kModelDf) = estimates.model_df;
    out.statistic(group, GroupEstimates::kRSquared) = estimates.r_squared;
    out.statistic(group, GroupEstimates::kAdjRSquared) = estimates.adj_r_squared;
    out.statistic(group, GroupEstimates::kFStatistic) = estimates.statistic;
  };
  solve_group_rows(design, RowGroups(design, codes, count), unsolved, frequency, {}, workers,
                   store);
}

void fill_group_rows(const Design& design, const int* codes, std::size_t group_count,
                     ColumnView frequency, double* residuals, double* fitted,
                     const Workers& workers) {
  const RowGroups groups(design, codes, group_count);
  std::size_t max_rows = 0;
  for (std::size_t group = 0; group < group_count; ++group) {
    max_rows = std::max(max_rows, groups.count_rows(group));
  }
  std::vector<double> values(2 * max_rows);
  const RowResults results{values.data(), values.data() + max_rows};
  const auto store = [&](std::size_t group, const Solution* solution) {
    for (std::size_t i = 0; solution != nullptr && i < groups.count_rows(group); ++i) {
      const std::size_t row = groups.get_design_rows(group)[i] - 1;
      const double* weights = design.weights.real;
      const bool has_weight = weights == nullptr || weights[groups.get_selection(group)[i] - 1] > 0;
      residuals[row] = solution->residual_square == 0 && has_weight ? 0 : results.residuals[i];
      fitted[row] = results.fitted[i];
    }
  };
  solve_group_rows(design, groups, make_index_range(0, group_count), frequency, results, workers,
                   store);
}

}  // namespace leastsq
