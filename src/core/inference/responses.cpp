#include "core/inference/responses.h"

#include <algorithm>
#include <memory>

#include "core/data/tile.h"
#include "core/inference/estimates.h"
#include "core/solver/estimator.h"

namespace leastsq {
namespace {

// Sums of squares in this range need no scaling.
constexpr double kMaxResponseSquare = 1e140;

ColumnView advance_view(ColumnView view, std::size_t offset) {
  return {view.real != nullptr ? view.real + offset : nullptr,
          view.integer != nullptr ? view.integer + offset : nullptr};
}

// One worker's copy of the design and the solution, whose response it replaces.
class ResponseSolver {
 public:
  ResponseSolver(const Design& source, const Solution& first)
      : design(source), solution(first), tile_(design, solution.moments.scale) {}

  // Returns false if the response needs the general solver: if it is of extreme size or not finite,
  // or if the fit is nearly exact.
  bool solve(const RowResults& results) {
    const std::size_t y = design.width;
    estimate_in_doubles();
    // The residuals of the last pass are accurate to 1e-12 of their norm, as at precision level 1.
    bool has_converged = false;
    double supplied_square = 0;
    for (int step = 0; step < 3 && !has_converged; ++step) {
      const DoubleDoubleMatrix sums = compute_residual_sums(design, solution, results, serial_);
      if (!std::isfinite(sums(y).hi)) return false;
      supplied_square = sums(y + 1).hi;
      has_converged = apply_refinement_step(solution, sums);
    }
    const double size =
        std::sqrt(supplied_square) +
        compute_relation_size(solution.moments.sums, solution.coefficients.column(), y);
    const double square = solution.residual_square;
    return has_converged && solution.residual_df() > 0 && square > 1e-16 * size * size &&
           square < kMaxResponseSquare && square > 1 / kMaxResponseSquare;
  }

  Design design;
  Solution solution;

 private:
  // The starting value T T' X'Wy, with the sums in doubles. Sparse columns count as 0.
  void estimate_in_doubles() {
    std::fill(cross_.values.begin(), cross_.values.end(), 0.0);
    for (std::size_t begin = 0; begin < design.rows; begin += kTileRows) {
      tile_.load(begin);
      const Span weighted = tile_.apply_weights(tile_.dense.back(), scratch_.get_double_double(0));
      for (std::size_t j = 0; j + 1 < tile_.dense.size(); ++j) {
        cross_.values[tile_.column_indices[j]] +=
            kernels().times(scratch_[2], tile_.dense[j].hi, weighted.hi, false, tile_.rows);
      }
    }
    const DoubleDoubleMatrix& whitener = solution.basis.whitener;
    solution.coefficients = product(whitener, transposed_product(whitener, cross_));
  }

  Tile tile_;
  Buffers scratch_{3};
  DoubleDoubleMatrix cross_{design.width};
  Workers serial_;
};

}  // namespace

void estimate_responses(const Design& design, const Solution& first, std::size_t response_count,
                        std::size_t stride, const ResponseEstimates& out, const Workers& workers) {
  const std::size_t y = design.width;
  const std::size_t term_count = y - first.first();
  Solution shared = first;
  shared.moments.scale[y] = 1;
  shared.moments.sums.set(y, y, 0);
  shared.moments.precise = false;
  const std::vector<double> unscaled_errors = compute_unscaled_errors(shared);
  const auto get_results = [&](std::size_t k) {
    if (out.residuals == nullptr) return RowResults{};
    return RowResults{out.residuals + k * design.rows, out.fitted + k * design.rows};
  };
  const auto store = [&](std::size_t k, const Solution& solution) {
    double* coefficients = out.coefficients + k * term_count;
    double* std_errors = out.std_errors + k * term_count;
    std::fill_n(coefficients, term_count, kMissing);
    std::fill_n(std_errors, term_count, kMissing);
    out.sigma[k] = solution.length(solution.variance());
    for (std::size_t i = 0; i < first.rank(); ++i) {
      const std::size_t j = first.basis.kept[i];
      coefficients[j - first.first()] = solution.coefficients(j).hi * solution.unit(j);
      std_errors[j - first.first()] = out.sigma[k] * unscaled_errors[i];
    }
  };

  const std::size_t per_task = 1'000'000 / (design.rows * design.dense.size() + y * y) + 1;
  const std::size_t tasks = (response_count + per_task - 1) / per_task;
  std::vector<std::unique_ptr<ResponseSolver>> solvers(workers.count(tasks));
  std::vector<char> is_solved(response_count);
  workers.run(tasks, [&](std::size_t worker, std::size_t task) {
    if (!solvers[worker]) solvers[worker] = std::make_unique<ResponseSolver>(design, shared);
    ResponseSolver& solver = *solvers[worker];
    for (std::size_t k = task * per_task; k < std::min(response_count, (task + 1) * per_task);
         ++k) {
      solver.design.response = advance_view(design.response, k * stride);
      is_solved[k] = static_cast<char>(solver.solve(get_results(k)));
      if (is_solved[k] != 0) store(k, solver.solution);
    }
  });

  Design single = design;
  for (std::size_t k = 0; k < response_count; ++k) {
    if (is_solved[k] != 0) continue;
    single.response = advance_view(design.response, k * stride);
    const double done = static_cast<double>(k) / static_cast<double>(response_count);
    const Workers inner{workers.threads, [&](double) { workers.poll(done); }};
    store(k, estimate_in_memory(single, get_results(k), false, inner));
  }
}

}  // namespace leastsq
