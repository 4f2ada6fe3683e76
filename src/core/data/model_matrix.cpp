#include "core/data/model_matrix.h"

#include <cmath>

#include "core/data/pass.h"

namespace leastsq {

void fill_model_matrix(const Design& design, std::size_t first, std::size_t count, double* out,
                       const Workers& workers) {
  const auto visit = [&](Buffers& zeros, Tile& tile) {
    const auto column = [&](std::size_t index) {
      return out + (index - first) * design.rows + tile.begin;
    };
    for (std::size_t j = first; j < tile.dense.size() && tile.column_indices[j] < first + count;
         ++j) {
      std::copy_n(tile.dense[j].hi, tile.rows, column(tile.column_indices[j]));
    }
    for (std::size_t s = 0; s < design.sparse.size(); ++s) {
      const std::vector<std::size_t>& column_indices = design.sparse[s].column_indices;
      const double* value = tile.sparse[s].hi;
      for (std::size_t i = 0; i < tile.rows; ++i) zeros[0][i] = std::isnan(value[i]) ? kMissing : 0;
      for (const std::size_t index : column_indices)
        std::copy_n(zeros[0], tile.rows, column(index));
      for (std::size_t i = 0; i < tile.rows; ++i)
        column(column_indices[tile.cells[s][i]])[i] = value[i];
    }
  };
  for_each_tile(
      design, std::vector<double>(design.width + 1, 1.0), workers,
      choose_chunk_rows(design.rows, 16 * design.width), [] { return Buffers(1); }, visit);
}

}  // namespace leastsq
