#include "core/inference/replicates.h"

#include <cstring>

#include "core/data/pass.h"
#include "core/numeric/mix64.h"

namespace leastsq {
namespace {

struct Replicate {
  std::uint64_t key;
  double weight;
  double mean;
};

// Each row as a group of its own. A million different rows share a key once in 3e7 data sets.
std::vector<Replicate> hash_rows(const Design& design, const double* residuals,
                                 const Workers& workers) {
  std::vector<Replicate> rows(design.rows);
  const std::vector<double> scale(design.width + 1, 1.0);
  const auto visit = [&](int /*state*/, const Tile& tile) {
    Replicate* row = rows.data() + tile.begin;
    for (std::size_t i = 0; i < tile.rows; ++i) {
      row[i] = {0, tile.weight(i), residuals[tile.begin + i]};
    }
    for (const Span& column : tile.dense) {
      for (std::size_t i = 0; i < tile.rows; ++i) {
        const double value = column.hi[i] + 0.0;  // Turns -0 into 0.
        std::uint64_t bits = 0;
        std::memcpy(&bits, &value, sizeof bits);
        row[i].key = mix64(row[i].key ^ bits);
      }
    }
  };
  for_each_tile(
      design, scale, workers, choose_chunk_rows(design.rows, 16 * design.dense.size()),
      [] { return 0; }, visit);
  return rows;
}

}  // namespace

Replicates split_residuals(const Design& design, const double* residuals, const Workers& workers) {
  std::vector<Replicate> rows = hash_rows(design, residuals, workers);
  // An open-addressed table of each group's first row, counted from 1.
  std::size_t size = 2;
  while (size < 2 * rows.size()) size *= 2;
  std::vector<std::uint32_t> table(size);
  Replicates result;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    Replicate& row = rows[i];
    if (i % 65'536 == 0) workers.poll(static_cast<double>(i) / static_cast<double>(rows.size()));
    if (i + 16 < rows.size()) __builtin_prefetch(&table[rows[i + 16].key & (size - 1)]);
    if (!(row.weight > 0)) continue;
    std::size_t slot = row.key & (size - 1);
    while (table[slot] != 0 && rows[table[slot] - 1].key != row.key) slot = (slot + 1) & (size - 1);
    if (table[slot] == 0) {
      table[slot] = static_cast<std::uint32_t>(i + 1);
      ++result.groups;
      continue;
    }
    Replicate& group = rows[table[slot] - 1];
    const double difference = row.mean - group.mean;
    const double weight_fraction = row.weight / (group.weight + row.weight);
    result.within += group.weight * weight_fraction * difference * difference;
    group.mean += weight_fraction * difference;
    group.weight += row.weight;
    row.weight = 0;
  }
  for (const Replicate& group : rows) {
    if (group.weight > 0) result.between += group.weight * group.mean * group.mean;
  }
  return result;
}

}  // namespace leastsq
