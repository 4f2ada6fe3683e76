#include "core/search/validation.h"

#include <cmath>

#include "core/data/groups.h"
#include "core/data/pass.h"
#include "core/numeric/random_stream.h"
#include "core/solver/solution.h"

namespace leastsq {
namespace {

// Replaces each fold's sums with those of its training folds. It only adds: a subtraction from the
// total would lose digits if the fold has an outlier.
void sum_training_folds(std::vector<Moments>& folds, bool is_forward) {
  const std::size_t size = folds[0].sums.rows;
  std::vector<DoubleDoubleMatrix> later(is_forward ? 0 : folds.size(),
                                        DoubleDoubleMatrix(size, size));
  for (std::size_t k = later.size(); k-- > 1;) {
    later[k - 1] = later[k];
    add_to(later[k - 1], folds[k].sums);
  }
  DoubleDoubleMatrix earlier(size, size);
  for (std::size_t k = 0; k < folds.size(); ++k) {
    DoubleDoubleMatrix training = earlier;
    if (!is_forward) add_to(training, later[k]);
    add_to(earlier, folds[k].sums);
    folds[k].sums = std::move(training);
  }
}

}  // namespace

void draw_folds(int* codes, std::size_t length, int fold_count, std::uint64_t seed) {
  RandomStream stream(seed, 0);
  int fold = 0;
  for (std::size_t i = 0; i < length; ++i) {
    fold = fold == fold_count ? 1 : fold + 1;
    codes[i] = fold;
    std::swap(codes[i], codes[stream.draw_index(static_cast<std::uint32_t>(i + 1))]);
  }
}

std::vector<bool> compute_fold_errors(const Design& design, const int* codes,
                                      std::size_t fold_count, bool is_forward, double* errors,
                                      const Workers& workers) {
  const std::size_t y = design.width;
  const std::vector<double> scale(y + 1, 1.0);
  std::vector<Moments> folds =
      accumulate_group_moments(design, codes, fold_count, scale, false, {}, workers);
  sum_training_folds(folds, is_forward);
  const std::vector<double>& shift = folds[0].shift;

  // By augmented column and then fold: the multiplier of the shifted column in the error.
  std::vector<double> factors((y + 1) * fold_count, kMissing);
  std::vector<bool> is_solved(fold_count);
  for (std::size_t k = is_forward ? 1 : 0; k < fold_count; ++k) {
    workers.poll(static_cast<double>(k) / static_cast<double>(fold_count));
    if (!(folds[k].sums(0, 0).hi > 0)) continue;
    folds[k].cases = design.cases;
    const std::optional<Solution> solution = solve_in_doubles(folds[k], design.intercept, workers);
    if (!solution || solution->rank() + solution->first() < y) continue;
    is_solved[k] = true;
    DoubleDouble constant = DoubleDouble(shift[y]) - solution->coefficients(0);
    for (std::size_t j = 1; j < y; ++j) {
      factors[j * fold_count + k] = -solution->coefficients(j).hi;
      constant = constant - solution->coefficients(j) * shift[j];
    }
    factors[k] = constant.hi;
    factors[y * fold_count + k] = 1;
  }

  const auto visit = [&](int&, Tile& tile) {
    const std::size_t rows = tile.rows;
    const int* fold = codes + tile.begin;
    double sums[kTileRows] = {};
    for (std::size_t j = 0; j < tile.dense.size(); ++j) {
      const double* factor = &factors[tile.column_indices[j] * fold_count];
      const double center = shift[tile.column_indices[j]];
      const Span x = tile.dense[j];
      for (std::size_t i = 0; i < rows; ++i) sums[i] += (x.hi[i] - center) * factor[fold[i] - 1];
      if (x.lo == nullptr) continue;
      for (std::size_t i = 0; i < rows; ++i) sums[i] += x.lo[i] * factor[fold[i] - 1];
    }
    for (std::size_t s = 0; s < tile.sparse.size(); ++s) {
      std::uint32_t columns[kTileRows];
      tile.get_sparse_indices(s, columns);
      for (std::size_t i = 0; i < rows; ++i) {
        sums[i] += tile.sparse[s].hi[i] * factors[columns[i] * fold_count + fold[i] - 1];
      }
    }
    std::copy_n(sums, rows, errors + tile.begin);
  };
  const std::size_t cost = 8 * (design.dense.size() + design.sparse.size());
  for_each_tile(
      design, scale, workers, choose_chunk_rows(design.rows, cost), [] { return 0; }, visit);
  return is_solved;
}

ErrorSums sum_fold_errors(const double* errors, const double* response, const double* weights,
                          const double* frequency, const int* codes, std::size_t length,
                          std::size_t fold_count) {
  const auto for_each_scored_row = [&](auto visit) {
    for (std::size_t i = 0; i < length; ++i) {
      const double weight = weights != nullptr ? weights[i] : 1;
      if (weight > 0 && !std::isnan(errors[i])) visit(i, weight);
    }
  };
  const std::vector<double> zeros(fold_count);
  ErrorSums sums{zeros, zeros, zeros};
  double weight_sum = 0;
  double response_sum = 0;
  for_each_scored_row([&](std::size_t i, double weight) {
    const int k = codes[i] - 1;
    sums.cases[k] += frequency != nullptr ? frequency[i] : 1;
    sums.weights[k] += weight;
    sums.squares[k] += weight * errors[i] * errors[i];
    weight_sum += weight;
    response_sum += weight * response[i];
  });
  double deviation_sum = 0;
  double square_sum = 0;
  const double mean = response_sum / weight_sum;
  for_each_scored_row([&](std::size_t i, double weight) {
    deviation_sum += weight * (response[i] - mean);
    square_sum += weight * (response[i] - mean) * (response[i] - mean);
  });
  sums.total_square = square_sum - deviation_sum * (deviation_sum / weight_sum);
  return sums;
}

}  // namespace leastsq
