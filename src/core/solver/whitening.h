// Rows in Z coordinates, a tile at a time.
#pragma once

#include <functional>
#include <vector>

#include "core/data/pass.h"
#include "core/solver/solution.h"

namespace leastsq {

// One worker's whitened tile.
struct WhitenedTile {
  explicit WhitenedTile(std::size_t rank) : values(rank + 3), z(values.get_columns(rank)) {}
  // |z|^2 by row. Times the row's weight, it is the leverage.
  const double* sum_squares(std::size_t rows);

  Buffers values;
  Columns z;
  const double* effect_leverage = nullptr;  // The tile's, which sum_squares() adds.
};

// out_j = sum over k of x_k * factors[k + j * x.size()], for j < outputs. `out` and `factors`
// must have capacity for `outputs` rounded up to a multiple of 3.
void combine_columns(Buffers& out, std::size_t outputs, const Columns& x,
                     const std::vector<double>& factors, std::size_t rows);

// Applies T: in doubles to the shifted columns where that keeps 13 digits, else in double-double.
class Whitening {
 public:
  Whitening(const Design& design, const Solution& solution);
  void apply(Tile& tile, WhitenedTile& out) const;
  // Also writes the tile's rows of sqrt(W) Z to `out`, whose columns are `stride` apart.
  void apply_weighted(Tile& tile, WhitenedTile& whitened, double* out, std::size_t stride) const;
  // The rough number of operations per row.
  std::size_t estimate_cost() const;

 private:
  const Design& design_;
  const Solution& solution_;
  bool precise_;
  std::vector<double> dense_factors_;
};

// Writes the rows of sqrt(W) Z to `out`, which has design.rows rows.
void write_whitened(const Design& design, const Solution& solution, double* out,
                    const Workers& workers);

// Z' diag(w) Z, rank by rank. `w` starts as a tile's row weights; `set_weights`, unless it is null,
// then modifies it, on any thread.
using SetWeights = std::function<void(const Tile&, WhitenedTile&, double*)>;
std::vector<double> compute_whitened_gram(const Design& design, const Solution& solution,
                                          const SetWeights& set_weights, const Workers& workers);

// Copies the upper triangle of a square matrix to the lower.
void mirror_upper_triangle(std::vector<double>& matrix, std::size_t order);

}  // namespace leastsq
