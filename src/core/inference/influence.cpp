#include "core/inference/influence.h"

#include <utility>

#include "core/solver/refinement.h"
#include "core/solver/whitening.h"

namespace leastsq {
namespace {

// If less than this fraction of the residual sum of squares remains, subtraction loses digits.
constexpr double kMinRemainingFraction = 1e-4;

// A case that accounts for nearly all of the residual sum of squares.
struct DominantCase {
  std::size_t row;
  double weight;            // Its row's weight after it is deleted.
  double scaled;            // Its weighted residual over sqrt(1 - leverage).
  DoubleDoubleMatrix step;  // The change in Z'y when it is deleted.
};

// A computed leverage within this distance of 1 is taken to be 1.
double compute_leverage_tolerance(const Solution& solution) {
  const double whitening =
      4e-15 * std::sqrt(std::min(compute_shifted_amplification(solution), 1e6));
  return std::min(kFullLeverage, 10 * compute_orthogonality_error_bound(solution) + whitening);
}

// The residual sum of squares without a case, from the other cases' own residuals.
double compute_deleted_square(Design design, Solution solution, const DominantCase& deleted_case,
                              const Workers& workers) {
  const ColumnView supplied = design.weights;
  const int* rows = design.selection;
  const std::size_t length =
      rows != nullptr ? *std::max_element(rows, rows + design.rows) : design.rows;
  std::vector<double> weights(length, 1.0);
  if (supplied.real != nullptr) std::copy_n(supplied.real, length, weights.begin());
  if (supplied.integer != nullptr) std::copy_n(supplied.integer, length, weights.begin());
  // A subset may contain a row more than once.
  const std::size_t data_row = rows != nullptr ? rows[deleted_case.row] - 1 : deleted_case.row;
  const auto use_count =
      rows != nullptr ? std::count(rows, rows + design.rows, rows[deleted_case.row]) : 1;
  weights[data_row] += (deleted_case.weight - weights[data_row]) / static_cast<double>(use_count);
  design.weights = {weights.data(), nullptr};
  add_to(solution.coefficients, product(solution.basis.whitener, deleted_case.step), -1);
  apply_refinement_step(solution, compute_residual_sums(design, solution, {}, workers));
  finalize_sums_of_squares(solution, 0);
  return solution.residual_square;
}

// The transposed rows of T that belong to kept columns, in the user's units; see combine_columns().
std::vector<double> compute_change_factors(const Solution& solution) {
  std::vector<double> factors;
  for (const std::size_t j : solution.basis.kept) {
    for (std::size_t k = 0; k < solution.rank(); ++k) {
      factors.push_back(solution.basis.whitener(j, k).hi * solution.unit(j));
    }
  }
  factors.resize(factors.size() + 2 * solution.rank());
  return factors;
}

}  // namespace

double compute_influence(const Design& design, const Solution& solution, const double* residuals,
                         const double* frequency, const Influence& out, const Workers& workers) {
  struct Part {
    WhitenedTile whitened;
    Buffers changes;
    double press;
    std::vector<DominantCase> dominant;
  };
  const std::size_t rank = solution.rank();
  const std::size_t kept = out.changes != nullptr ? solution.basis.kept.size() : 0;
  const std::vector<double> factors =
      kept > 0 ? compute_change_factors(solution) : std::vector<double>();
  const double scale = solution.moments.scale[solution.width()];
  const double tolerance = compute_leverage_tolerance(solution);
  const double total = solution.residual_square;
  const double sigma = std::sqrt(solution.variance());
  const double df = solution.residual_df() > 1 ? solution.residual_df() - 1 : kMissing;
  const auto store_deleted = [&](std::size_t row, double scaled, double square) {
    const double deleted = std::sqrt(square / df);
    out.sigma[row] = deleted / scale;
    if (out.studentized != nullptr) out.studentized[row] = scaled / deleted;
  };

  const Whitening whitening(design, solution);
  const auto visit = [&](Part& part, Tile& tile) {
    whitening.apply(tile, part.whitened);
    const double* squares = part.whitened.sum_squares(tile.rows);
    double deleted_scores[kTileRows];
    for (std::size_t i = 0; i < tile.rows; ++i) {
      const std::size_t row = tile.begin + i;
      const double copies = frequency != nullptr ? std::max(1.0, frequency[row]) : 1;
      const double weight = tile.weight(i) / copies;
      const bool full = squares[i] * weight >= 1 - tolerance;
      const double leverage = full ? 1 : squares[i] * weight;
      const double inflation = full ? kMissing : 1 / (1 - leverage);
      const double residual = residuals[row] * scale;
      part.press += tile.weight(i) * residual * residual * inflation * inflation;
      deleted_scores[i] = full ? 0 : weight * residual * inflation;
      if (out.leverage != nullptr) out.leverage[row] = leverage;
      if (out.standardized == nullptr && out.cooks_distance == nullptr && out.sigma == nullptr) {
        continue;
      }
      const double scaled = residual * std::sqrt(weight * inflation);
      const double standardized = scaled / sigma;
      if (out.standardized != nullptr) out.standardized[row] = standardized;
      if (out.cooks_distance != nullptr) {
        out.cooks_distance[row] = standardized * standardized * leverage * inflation /
                                  (static_cast<double>(rank) + solution.moments.absorbed_df);
      }
      if (out.sigma == nullptr) continue;
      const double remaining = total - deleted_scores[i] * residual;
      store_deleted(row, scaled, remaining);
      if (remaining < kMinRemainingFraction * total && df > 0 && design.effects.empty()) {
        DoubleDoubleMatrix step(rank);
        for (std::size_t k = 0; k < rank; ++k)
          step.set(k, 0, part.whitened.z[k][i] * deleted_scores[i]);
        part.dominant.push_back({row, tile.weight(i) - weight, scaled, std::move(step)});
      }
    }
    combine_columns(part.changes, kept, part.whitened.z, factors, tile.rows);
    for (std::size_t j = 0; j < kept; ++j) {
      kernels().times(out.changes + j * design.rows + tile.begin, part.changes[j], deleted_scores,
                      false, tile.rows);
    }
  };
  double press = 0;
  std::vector<DominantCase> dominant;
  const auto merge = [&](Part& part) {
    press += std::exchange(part.press, 0.0);
    dominant.insert(dominant.end(), part.dominant.begin(), part.dominant.end());
    part.dominant.clear();
  };
  for_each_tile(
      design, solution.moments.scale, workers,
      choose_chunk_rows(design.rows, whitening.estimate_cost() + rank * kept),
      [&] {
        return Part{WhitenedTile(rank), Buffers(kept + 2), 0, {}};
      },
      visit, merge);
  for (const DominantCase& deleted_case : dominant) {
    store_deleted(deleted_case.row, deleted_case.scaled,
                  compute_deleted_square(design, solution, deleted_case, workers));
  }
  return solution.length(press);
}

}  // namespace leastsq
