#include "core/solver/whitening.h"

#include <algorithm>

namespace leastsq {

const double* WhitenedTile::sum_squares(std::size_t rows) {
  double* sum = values[z.size() + 2];
  std::fill_n(sum, rows, 0.0);
  if (effect_leverage != nullptr) std::copy_n(effect_leverage, rows, sum);
  for (const double* column : z) kernels().times(sum, column, column, true, rows);
  return sum;
}

void combine_columns(Buffers& out, std::size_t outputs, const Columns& x,
                     const std::vector<double>& factors, std::size_t rows) {
  for (std::size_t j = 0; j < outputs; j += 3) {
    const double* three = factors.data() + j * x.size();
    const auto unused = [&](std::size_t k) {
      return three[k] == 0 && three[k + x.size()] == 0 && three[k + 2 * x.size()] == 0;
    };
    std::size_t inputs = x.size();
    while (inputs > 0 && unused(inputs - 1)) --inputs;
    kernels().combine_three(out[j], Buffers::kStride, x, three, inputs, rows);
  }
}

Whitening::Whitening(const Design& design, const Solution& solution)
    : design_(design),
      solution_(solution),
      precise_(!(compute_shifted_amplification(solution) < 1e6)) {
  const std::size_t dense = design.dense.size() + 1;
  dense_factors_.resize(dense * (solution.rank() + 2));
  for (std::size_t j = 0; j < solution.rank(); ++j) {
    const Span t = solution.basis.whitener.column(j);
    DoubleDouble constant = t[0];
    for (std::size_t k = 1; k + 1 < dense; ++k) {
      const std::size_t index = design.dense[k].column_indices[0];
      dense_factors_[k + j * dense] = t.hi[index];
      constant = constant + t[index] * solution.moments.shift[index];
    }
    dense_factors_[j * dense] = constant.hi;
  }
}

std::size_t Whitening::estimate_cost() const {
  const std::size_t inputs = design_.dense.size() + 16 * design_.sparse.size();
  return (solution_.rank() + 16) * inputs * (precise_ ? 8 : 1);
}

void Whitening::apply(Tile& tile, WhitenedTile& out) const {
  const DoubleDoubleMatrix& whitener = solution_.basis.whitener;
  out.effect_leverage = tile.effect_leverage;
  if (precise_) {
    for (std::size_t j = 0; j < whitener.columns; ++j) {
      std::copy_n(tile.combine(whitener.column(j), 0).hi, tile.rows, out.values[j]);
    }
    return;
  }
  combine_columns(out.values, whitener.columns, tile.shift_columns(solution_.moments.shift),
                  dense_factors_, tile.rows);
  for (std::size_t s = 0; s < tile.sparse.size(); ++s) {
    std::uint32_t column_indices[kTileRows];
    tile.get_sparse_indices(s, column_indices);
    const double* value = tile.sparse[s].hi;
    for (std::size_t j = 0; j < whitener.columns; ++j) {
      const double* t = whitener.column(j).hi;
      double* z = out.values[j];
      for (std::size_t i = 0; i < tile.rows; ++i) z[i] += value[i] * t[column_indices[i]];
    }
  }
}

void Whitening::apply_weighted(Tile& tile, WhitenedTile& whitened, double* out,
                               std::size_t stride) const {
  apply(tile, whitened);
  double roots[kTileRows];
  for (std::size_t i = 0; i < tile.rows; ++i) roots[i] = std::sqrt(tile.weight(i));
  for (std::size_t j = 0; j < whitened.z.size(); ++j) {
    kernels().times(out + j * stride, whitened.z[j], roots, false, tile.rows);
  }
}

void write_whitened(const Design& design, const Solution& solution, double* out,
                    const Workers& workers) {
  const Whitening whitening(design, solution);
  const auto visit = [&](WhitenedTile& whitened, Tile& tile) {
    whitening.apply_weighted(tile, whitened, out + tile.begin, design.rows);
  };
  for_each_tile(
      design, solution.moments.scale, workers,
      choose_chunk_rows(design.rows, whitening.estimate_cost()),
      [&] { return WhitenedTile(solution.rank()); }, visit);
}

std::vector<double> compute_whitened_gram(const Design& design, const Solution& solution,
                                          const SetWeights& set_weights, const Workers& workers) {
  const std::size_t rank = solution.rank();
  struct Part {
    explicit Part(std::size_t rank) : whitened(rank), weighted(rank), gram(rank, rank) {}
    WhitenedTile whitened;
    WhitenedTile weighted;
    DoubleDoubleMatrix gram;
  };
  const Whitening whitening(design, solution);
  DoubleDoubleMatrix total(rank, rank);
  const auto visit = [&](Part& part, Tile& tile) {
    whitening.apply(tile, part.whitened);
    double weights[kTileRows];
    for (std::size_t i = 0; i < tile.rows; ++i) weights[i] = tile.weight(i);
    if (set_weights) set_weights(tile, part.whitened, weights);
    for (std::size_t j = 0; j < rank; ++j) {
      kernels().times(part.weighted.values[j], part.whitened.z[j], weights, false, tile.rows);
    }
    kernels().gram(part.gram.column().hi, rank, part.weighted.z, part.whitened.z, true, tile.rows,
                   tile.ahead);
  };
  for_each_tile(
      design, solution.moments.scale, workers,
      choose_chunk_rows(design.rows, whitening.estimate_cost() + rank * rank / 2, 8 * rank * rank),
      [&] { return Part(rank); }, visit, [&](Part& part) { add_and_reset(total, part.gram); });
  total.values.resize(rank * rank);
  mirror_upper_triangle(total.values, rank);
  return std::move(total.values);
}

void mirror_upper_triangle(std::vector<double>& matrix, std::size_t order) {
  for (std::size_t j = 0; j < order; ++j) {
    for (std::size_t i = 0; i < j; ++i) matrix[j + i * order] = matrix[i + j * order];
  }
}

}  // namespace leastsq
