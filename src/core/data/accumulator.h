// The sums of products of a design's tiles, packed in one array, from which moments are made.
#pragma once

#include <array>
#include <vector>

#include "core/data/moments.h"
#include "core/data/tile.h"

namespace leastsq {

// The length of Accumulator::sums.
std::size_t count_packed_sums(const Design& design);
// The approximate number of operations that Accumulator::add() takes per row.
std::size_t estimate_row_cost(const Design& design, bool precise);
bool is_finite(const DoubleDoubleMatrix& sums);

class Accumulator {
 public:
  // `design` must outlive the accumulator.
  explicit Accumulator(const Design& design);

  // Adds in double-double if `precise`, else in doubles about `shift`.
  void add(const Tile& tile, bool precise, const std::vector<double>& shift);

  DoubleDoubleMatrix sums;

 private:
  void add_in_doubles(const Tile& tile, const std::vector<double>& shift);
  void add_precise(const Tile& tile);
  void add_sparse(const Tile& tile);

  const Design& design_;
  Buffers shifted_;
  Buffers weighted_;
  Columns left_;
  Columns right_;
  std::vector<Span> inputs_;
  std::array<std::uint32_t, kTileRows> pairs_{};
};

// Means of the middle tile, which is typical of sorted data too. Throws NotFinite.
std::vector<double> estimate_shift(const Design& design, Tile& tile);

// Sets `moments.sums` from `packed`, given `moments.precise` and `moments.shift`. `column_indices`
// is Tile::column_indices.
void unpack_sums(const Design& design, const Indices& column_indices,
                 const DoubleDoubleMatrix& packed, Moments& moments);

}  // namespace leastsq
