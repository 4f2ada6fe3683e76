#include "core/solver/refinement.h"

#include "core/solver/storage.h"
#include "core/solver/whitening.h"

namespace leastsq {
namespace {

constexpr int kMaxRefinementSteps = 4;
// Sums in doubles move an estimate by about 1e-16 standard errors times the square root of its
// variance inflation.
constexpr double kMaxMeanInflation = 16;
// So an estimate keeps 14 digits if its squared t value is at least this times the inflation.
constexpr double kMinSquaredT = 1e-3;

// Whether each estimate of the solution from `row_count` rows keeps 14 digits.
bool can_sum_in_doubles(const Solution& solution, std::size_t row_count) {
  const double mean_inflation =
      compute_shifted_amplification(solution) / static_cast<double>(solution.rank());
  if (!(mean_inflation <= kMaxMeanInflation)) return false;
  const double variance = solution.residual_square / static_cast<double>(row_count);
  const DoubleDoubleMatrix& whitener = solution.basis.whitener;
  std::vector<double> inverse_diagonal(solution.width());
  for (std::size_t k = 0; k < whitener.columns; ++k) {
    const double* column = whitener.column(k).hi;
    for (std::size_t j = 0; j < whitener.rows; ++j) inverse_diagonal[j] += column[j] * column[j];
  }
  const DoubleDoubleMatrix& sums = solution.moments.sums;
  for (std::size_t j = 0; j < whitener.rows; ++j) {
    const double centred_square = (sums(j, j) - sums(0, j) / sums(0, 0) * sums(0, j)).hi;
    const double inflation = std::max(mean_inflation, centred_square * inverse_diagonal[j]);
    const double min_estimate =
        std::sqrt(kMinSquaredT * inflation * variance) * std::sqrt(inverse_diagonal[j]);
    if (std::abs(solution.coefficients(j).hi) < min_estimate) return false;
  }
  return true;
}

// The moments have 31 digits of the squared terms, so a residual sum of squares above this limit
// has 14 correct digits.
bool is_nearly_exact_fit(const Solution& solution, double response_norm) {
  const Moments& moments = solution.moments;
  const double size =
      std::max(response_norm, moments.norm(solution.width())) +
      compute_relation_size(moments.sums, solution.coefficients.column(), solution.width());
  return solution.residual_square < 1e-17 * size * size;
}

}  // namespace

ResidualPlan plan_residual_pass(const Design& design, const Solution& solution) {
  const Moments& moments = solution.moments;
  // Without weights no value exceeds its column's norm, so this bounds the terms of every row.
  const double size =
      moments.norm(solution.width()) +
      compute_relation_size(moments.sums, solution.coefficients.column(), solution.width());
  // Each residual then has an error of about 1e-31 size. The limit is far above the rounding of
  // `residual_square`, which comes from moments in doubles.
  if (moments.precise || solution.residual_square <= 1e-12 * size * size) return {};
  return {design.weights.empty() ? size : 0, can_sum_in_doubles(solution, design.rows)};
}

DoubleDoubleMatrix compute_residual_sums(const Design& design, const Solution& solution,
                                         const RowResults& results, const Workers& workers,
                                         const ResidualPlan& plan) {
  struct Part {
    DoubleDoubleMatrix sums;
    Buffers scratch{4};
  };
  const std::size_t y = design.width;
  const double scale = solution.moments.scale[y];
  const double unit = 1 / scale;
  DoubleDoubleMatrix minus_b(y);
  add_to(minus_b, solution.coefficients, -1);
  DoubleDoubleMatrix total(y + 2);
  const auto visit = [&](Part& part, Tile& tile) {
    const Kernels& kernel = kernels();
    const auto add = [&](std::size_t index, Span a, Span b) {
      const double shift = plan.sums_in_doubles && index < y ? solution.moments.shift[index] : 0;
      const DoubleDouble sum = plan.sums_in_doubles ? kernel.dot_shifted(a, shift, b.hi, tile.rows)
                                                    : kernel.dot(a, b, tile.rows);
      part.sums.set(index, 0, part.sums(index) + sum);
    };
    const Span r = tile.combine(minus_b.column(), solution.response_factor, plan.term_bound);
    const Span weighted = tile.apply_weights(r, part.scratch.get_double_double(0));
    for (std::size_t j = 0; j < tile.dense.size(); ++j) {
      const std::size_t index = tile.column_indices[j];
      if (index < y) add(index, tile.dense[j], weighted);
    }
    if (results.fingerprints != nullptr) results.fingerprints->visit(tile, design.rows);
    for (std::size_t s = 0; s < tile.sparse.size(); ++s) {
      std::uint32_t column_indices[kTileRows];
      tile.get_sparse_indices(s, column_indices);
      kernel.scatter(part.sums.column(), column_indices, weighted, &tile.sparse[s], 1, tile.rows);
    }
    add(y, r, weighted);
    if (!design.offsets.empty() || design.effects.corrections != nullptr) {
      double* supplied = part.scratch[2];
      for (std::size_t i = 0; i < tile.rows; ++i) supplied[i] = tile.response[i] * scale;
      add(y + 1, {supplied}, tile.apply_weights({supplied}, part.scratch.get_double_double(0)));
    }
    if (results.residuals != nullptr) {
      kernel.split(results.residuals + tile.begin, results.fitted + tile.begin, tile.response, r,
                   unit, tile.rows);
    }
  };
  const std::size_t cost = 24 * (design.dense.size() + 4 * design.sparse.size() + 2);
  for_each_tile(
      design, solution.moments.scale, workers, choose_chunk_rows(design.rows, cost, 8 * y),
      [&] { return Part{DoubleDoubleMatrix(y + 2)}; }, visit,
      [&](Part& part) { add_and_reset(total, part.sums); });
  for (std::size_t j = 1; plan.sums_in_doubles && j < design.dense.size(); ++j) {
    const std::size_t index = design.dense[j].column_indices[0];
    total.set(index, 0, total(index) + total(0) * solution.moments.shift[index]);
  }
  return total;
}

RowPasses make_row_passes(const std::function<void(const BatchVisitor&)>& for_each_batch,
                          const Workers& workers) {
  RowPasses passes;
  passes.measure_rounding = [for_each_batch, &workers] {
    std::vector<InputSummary> total;
    DoubleDoubleMatrix rounding(0, 0);
    for_each_batch([&](const Design& batch) {
      const std::vector<InputSummary> summaries = summarize_inputs(batch, workers);
      total.resize(summaries.size());
      for (std::size_t k = 0; k < total.size(); ++k) total[k].merge(summaries[k]);
      rounding = build_rounding(batch, total);  // A batch's design is valid only in this call.
    });
    return rounding;
  };
  passes.compute_whitened_gram = [for_each_batch, &workers](const Solution& solution) {
    std::vector<double> total(solution.rank() * solution.rank());
    for_each_batch([&](const Design& batch) {
      const std::vector<double> gram = compute_whitened_gram(batch, solution, nullptr, workers);
      for (std::size_t k = 0; k < total.size(); ++k) total[k] += gram[k];
    });
    return total;
  };
  passes.compute_residual_sums = [for_each_batch, &workers](const Solution& solution) {
    DoubleDoubleMatrix total(solution.width() + 2);
    for_each_batch([&](const Design& batch) {
      DoubleDoubleMatrix sums = compute_residual_sums(batch, solution, {}, workers);
      add_to(sums, total);
      total = std::move(sums);
    });
    return total;
  };
  return passes;
}

bool apply_storage_precision(Solution& solution, const RowPasses& passes) {
  if (!passes.measure_rounding || !has_near_dependence(solution)) return false;
  set_rounding(solution.moments, passes.measure_rounding());
  return has_rounded_relation(solution);
}

bool apply_refinement_step(Solution& solution, const DoubleDoubleMatrix& sums) {
  const DoubleDoubleMatrix step = transposed_product(solution.basis.whitener, sums);
  add_to(solution.coefficients, product(solution.basis.whitener, step));
  const DoubleDouble step_square = sum_of_squares(step);
  solution.residual_square = std::max(0.0, (sums(solution.width()) - step_square).hi);
  const double tolerance = solution.moments.precise ? 1e-16 : 1e-12;
  return std::sqrt(step_square.hi) <= tolerance * std::sqrt(solution.residual_square) +
                                          1e-27 * solution.moments.norm(solution.width());
}

void refine_coefficients(Solution& solution, const RowPasses& passes) {
  for (int step = 0; step < kMaxRefinementSteps; ++step) {
    if (apply_refinement_step(solution, passes.compute_residual_sums(solution))) return;
  }
}

Solution solve_and_refine(const Moments& moments, bool intercept, const RowPasses& passes,
                          const Workers& workers) {
  Solution solution = solve_moments(moments, intercept, workers);
  if (apply_storage_precision(solution, passes)) {
    solution = solve_moments(solution.moments, intercept, workers);
  }
  const bool needs_whitening =
      compute_orthogonality_error_bound(solution) > passes.max_orthogonality_error;
  if (needs_whitening) rewhiten(solution, passes.compute_whitened_gram(solution), workers);
  if (needs_whitening || !passes.response_norm ||
      is_nearly_exact_fit(solution, *passes.response_norm)) {
    refine_coefficients(solution, passes);
  }
  return solution;
}

}  // namespace leastsq
