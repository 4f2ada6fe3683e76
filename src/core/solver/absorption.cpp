#include "core/solver/absorption.h"

#include <utility>

#include "core/data/accumulator.h"
#include "core/data/levels.h"
#include "core/data/pass.h"
#include "core/numeric/pairs.h"
#include "core/solver/effect_system.h"
#include "core/solver/storage.h"

namespace leastsq {
namespace {

// The largest EffectColumn::imbalance, relative to the residualized column's sum of squares.
constexpr double kMaxImbalance = 1e-22;
// A column that keeps less than this fraction of its sum of squares needs double-double.
constexpr double kMinWithinFraction = 1e-8;
// So do weights that vary more than this.
constexpr double kMaxUnrefinedWeightRatio = 1e6;
constexpr int kMaxEffectRefinements = 4;

// Of the scaled augmented columns after the constant, minus `shift`.
struct LevelSums {
  std::vector<double> by_level;  // D'WX, in the layout of Effects::coefficients.
  std::vector<double> shift;     // By augmented column.
  std::vector<double> sums;
  std::vector<double> squares;
  double weight = 0;
};

LevelSums sum_by_level(const Design& design, const std::vector<double>& scale,
                       const Workers& workers) {
  const Effects& effects = design.effects;
  const std::size_t width = design.width;
  const std::size_t length = width * effects.offsets.back();
  Tile sample(design, scale);
  LevelSums total{
      {}, estimate_shift(design, sample), std::vector<double>(width), std::vector<double>(width)};
  struct Part {
    LevelSums total;
    std::vector<double> rows;
    Buffers scratch{3};
  };
  const auto visit = [&](Part& part, const Tile& tile) {
    const Kernels& kernel = kernels();
    part.total.by_level.resize(length);
    double* shifted = part.scratch[0];
    double* weighted = tile.weights != nullptr ? part.scratch[1] : shifted;
    for (std::size_t j = 0; j < width; ++j) {
      double sum = kernel.subtract(shifted, tile.dense[j + 1], total.shift[j + 1], tile.rows);
      if (tile.weights != nullptr)
        sum = kernel.times(weighted, shifted, tile.weights, false, tile.rows);
      part.total.sums[j] += sum;
      part.total.squares[j] += kernel.times(part.scratch[2], shifted, weighted, false, tile.rows);
      const double* ahead = j < tile.ahead.size() ? tile.ahead[j] : weighted;
      double* out = &part.rows[j];
      for (std::size_t first = 0; first < tile.rows; first += 8) {
        __builtin_prefetch(ahead + first);
        const std::size_t end = std::min(first + 8, tile.rows);
        for (std::size_t i = first; i < end; ++i) out[i * width] = weighted[i];
      }
    }
    part.total.weight += tile.weights != nullptr
                             ? kernel.subtract(shifted, {tile.weights}, 0, tile.rows)
                             : static_cast<double>(tile.rows);
    const int* selection = design.selection;
    for (std::size_t f = 0; f < effects.codes.size(); ++f) {
      double* table = part.total.by_level.data() + effects.offsets[f] * width;
      const int* codes = effects.codes[f];
      double* levels[kTileRows];
      for (std::size_t i = 0; i < tile.rows; ++i) {
        const std::size_t row = tile.begin + i;
        levels[i] = table + (codes[selection != nullptr ? selection[row] - 1 : row] - 1) * width;
        prefetch_row(levels[i], width);
      }
      for (std::size_t i = 0; i < tile.rows; ++i) add_row(levels[i], &part.rows[i * width], width);
    }
  };
  const auto merge = [&](Part& part) {
    if (total.by_level.empty()) {
      total.by_level.swap(part.total.by_level);
    } else {
      add_row(total.by_level.data(), part.total.by_level.data(), length);
      part.total.by_level.clear();
    }
    for (std::size_t j = 0; j < width; ++j) {
      total.sums[j] += std::exchange(part.total.sums[j], 0.0);
      total.squares[j] += std::exchange(part.total.squares[j], 0.0);
    }
    total.weight += std::exchange(part.total.weight, 0.0);
  };
  // Each chunk has its own table, so there are few; and an even number, to balance two threads.
  const std::size_t min_rows = std::max<std::size_t>(4 * effects.offsets.back(), 32'768);
  const std::size_t chunk_count = std::max<std::size_t>(design.rows / min_rows / 2 * 2, 1);
  const std::vector<double> zeros(width);
  for_each_tile(
      design, scale, workers, (design.rows / chunk_count / kTileRows + 1) * kTileRows,
      [&] {
        return Part{{{}, {}, zeros, zeros}, std::vector<double>(width * kTileRows)};
      },
      visit, merge);
  return total;
}

// Writes the coefficients of the columns of `sums` in the user's units.
std::vector<EffectColumn> solve_level_sums(EffectSystem& system, const LevelSums& sums,
                                           const Effects& effects, const std::vector<double>& scale,
                                           double* out) {
  const std::size_t width = sums.squares.size();
  std::vector<EffectColumn> columns;
  for (const double square : sums.squares) columns.push_back({square});
  system.solve(sums.by_level.data(), out, columns);
  for (std::size_t level = 0; level < effects.count_levels(0); ++level) {
    add_row(out + level * width, &sums.shift[1], width);
  }
  for (std::size_t j = 0; j < width; ++j) {
    for (std::size_t level = 0; scale[j + 1] != 1 && level < effects.offsets.back(); ++level) {
      out[j + level * width] /= scale[j + 1];
    }
  }
  return columns;
}

// By column after the constant, a bound on the norm of its rounding error, relative to its own.
std::vector<double> measure_column_errors(const Design& design, const Workers& workers) {
  const DoubleDoubleMatrix rounding = build_rounding(design, summarize_inputs(design, workers));
  std::vector<double> errors(design.width);
  for (std::size_t j = 1; j < design.width; ++j) {
    double error = kAliasTolerance;
    for (std::size_t path = 0; path < rounding.columns; ++path) error += rounding(j, path).hi;
    errors[j - 1] = std::min(error, kNearTolerance);
  }
  errors.back() = kAliasTolerance / 5;
  return errors;
}

double find_min_weight(const Design& design) {
  const ColumnView weights = design.weights;
  if (weights.empty()) return 1;
  double result = std::numeric_limits<double>::max();
  for_each_selected_row(design, [&](std::size_t row) {
    const double weight = weights.real != nullptr ? weights.real[row] : weights.integer[row];
    if (weight > 0) result = std::min(result, weight);
  });
  return result;
}

}  // namespace

Absorption absorb_effects(Design design, bool precise, double* coefficients,
                          const Workers& workers) {
  Effects& effects = design.effects;
  effects = {effects.codes, effects.offsets};
  const std::size_t width = design.width;
  std::vector<double> scale(width + 1, 1.0);
  LevelSums sums = sum_by_level(design, scale, workers);
  const auto is_in_range = [](double square) { return square > 1e-150 && square < 1e150; };
  if (!std::all_of(sums.squares.begin(), sums.squares.end(), is_in_range)) {
    const std::vector<double> measured = accumulate_moments(design, false, workers).scale;
    if (measured != scale) sums = sum_by_level(design, scale = measured, workers);
  }
  EffectSystem system(design, workers);
  std::vector<EffectColumn> columns = solve_level_sums(system, sums, effects, scale, coefficients);

  Absorption result;
  const double total_square =
      sums.squares.back() - sums.sums.back() / sums.weight * sums.sums.back();
  result.total_norm = std::sqrt(std::max(total_square, 0.0)) / scale[width];
  std::vector<double> norms(width);  // Of the scaled columns as supplied.
  for (std::size_t j = 0; j < width; ++j) {
    const double shift = sums.shift[j + 1];
    const double square = sums.squares[j] + shift * (2 * sums.sums[j] + shift * sums.weight);
    norms[j] = std::sqrt(std::max(square, 0.0));
    precise = precise || columns[j].residual_square < kMinWithinFraction * square ||
              !(columns[j].imbalance <= kMaxImbalance * columns[j].residual_square);
  }
  if (!precise && system.get_weight_ratio() <= kMaxUnrefinedWeightRatio) return result;

  result.errors = measure_column_errors(design, workers);
  result.corrections.resize(sums.by_level.size());
  result.thresholds.resize(width);
  effects.coefficients = coefficients;
  effects.corrections = result.corrections.data();
  effects.thresholds = result.thresholds.data();
  std::vector<double> step(result.corrections.size());
  result.is_converged = false;
  for (int count = 0; count < kMaxEffectRefinements && !result.is_converged; ++count) {
    sums = sum_by_level(design, scale, workers);
    columns = solve_level_sums(system, sums, effects, scale, step.data());
    add_row(result.corrections.data(), step.data(), step.size());
    result.is_converged = true;
    for (std::size_t j = 0; j < width; ++j) {
      const double square =
          std::max(columns[j].residual_square, std::pow(result.errors[j] * norms[j], 2));
      result.is_converged = result.is_converged && columns[j].imbalance <= kMaxImbalance * square &&
                            kMinWithinFraction * columns[j].square <= square;
    }
  }
  const double min_root = std::sqrt(find_min_weight(design));
  for (std::size_t j = 0; j < width; ++j) {
    const double norm = std::sqrt(std::max(columns[j].residual_square, 0.0));
    const double bound = result.errors[j] * norms[j];
    result.errors[j] = norm > bound ? bound / norm : 0;
    if (norm > bound) continue;
    const double max_residual = std::max(2 * norm / min_root, 100 * bound / std::sqrt(sums.weight));
    result.thresholds[j] = max_residual / scale[j + 1];
  }
  return result;
}

bool needs_precise_effects(const Solution& solution) {
  const auto is_nonzero = [&](std::size_t j) { return solution.moments.norm(j) > 0; };
  return std::any_of(solution.basis.aliased.begin(), solution.basis.aliased.end(), is_nonzero) ||
         compute_shifted_amplification(solution) > 1e6 ||
         solution.residual_square < 1e-6 * solution.total_square;
}

}  // namespace leastsq
