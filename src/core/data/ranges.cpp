#include "core/data/ranges.h"

#include <cmath>

#include "core/data/pass.h"

namespace leastsq {
namespace {

struct RangeAccumulator {
  double min_value = HUGE_VAL;
  double max_value = -HUGE_VAL;
  std::size_t row_count = 0;

  void add(const RangeAccumulator& other) {
    min_value = std::min(min_value, other.min_value);
    max_value = std::max(max_value, other.max_value);
    row_count += other.row_count;
  }
};

}  // namespace

ColumnRanges compute_column_ranges(const Design& design, const Workers& workers) {
  using Part = std::vector<RangeAccumulator>;
  const std::size_t count = design.width + 1;
  const auto visit = [&](Part& part, Tile& tile) {
    for (std::size_t j = 0; j < tile.dense.size(); ++j) {
      RangeAccumulator range;
      const double* values = tile.dense[j].hi;
      for (std::size_t i = 0; i < tile.rows; ++i) {
        if (tile.weight(i) > 0) range.add({values[i], values[i], 1});
      }
      part[tile.column_indices[j]].add(range);
    }
    for (std::size_t s = 0; s < tile.sparse.size(); ++s) {
      std::uint32_t indices[kTileRows];
      tile.get_sparse_indices(s, indices);
      const double* values = tile.sparse[s].hi;
      for (std::size_t i = 0; i < tile.rows; ++i) {
        if (tile.weight(i) > 0) part[indices[i]].add({values[i], values[i], 1});
      }
    }
  };
  Part total(count);
  const auto merge = [&](Part& part) {
    for (std::size_t j = 0; j < count; ++j) total[j].add(part[j]);
    part.assign(count, {});
  };
  const std::size_t row_cost = 4 * (design.dense.size() + design.sparse.size());
  for_each_tile(
      design, std::vector<double>(count, 1.0), workers, choose_chunk_rows(design.rows, row_cost),
      [&] { return Part(count); }, visit, merge);
  ColumnRanges result;
  for (RangeAccumulator range : total) {
    // A sparse column is 0 in the rows of the other cells.
    if (range.row_count < total.back().row_count) range.add({0, 0, 0});
    result.minima.push_back(range.min_value);
    result.maxima.push_back(range.max_value);
  }
  return result;
}

}  // namespace leastsq
