// Checksums of the columns that a fit shares with its caller, taken tile by tile.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/data/tile.h"
#include "core/numeric/workers.h"

namespace leastsq {

class Fingerprints {
 public:
  // A column-major matrix of values of `size` bytes. All have the same number of rows.
  struct Array {
    const char* data;
    std::size_t size;
    std::size_t columns;
  };

  Fingerprints(std::vector<Array> arrays, std::size_t rows)
      : arrays_(std::move(arrays)), rows_(rows), hashes_(count_blocks(rows_) * arrays_.size()) {}

  // Hashes the blocks of rows that are at the same fraction of the arrays as `tile` is of a pass
  // over `pass_rows` rows. They are in cache, also if the pass omits scattered rows. Threads may
  // call this at once for different tiles.
  void visit(const Tile& tile, std::size_t pass_rows) {
    const auto find_block = [&](std::uint64_t row) {
      return count_blocks(row * rows_ / pass_rows);
    };
    const std::size_t end = find_block(tile.begin + tile.rows);
    for (std::size_t block = find_block(tile.begin); block < end; ++block) {
      hash_block(block);
    }
  }

  // One number per array, exact as a double. Blocks that no pass has visited are read now.
  std::vector<double> finish(const Workers& workers) {
    constexpr std::size_t kBlocksPerTask = 256;
    const std::size_t count = arrays_.size();
    std::vector<std::size_t> unvisited;
    for (std::size_t block = 0; block < count_blocks(rows_) && count > 0; ++block) {
      if (hashes_[block * count] == 0) unvisited.push_back(block);
    }
    workers.run((unvisited.size() + kBlocksPerTask - 1) / kBlocksPerTask,
                [&](std::size_t, std::size_t task) {
                  const std::size_t end = std::min(unvisited.size(), (task + 1) * kBlocksPerTask);
                  for (std::size_t k = task * kBlocksPerTask; k < end; ++k) {
                    hash_block(unvisited[k]);
                  }
                });
    std::vector<double> result(count);
    for (std::size_t a = 0; a < count; ++a) {
      std::uint64_t sum = 0;
      for (std::size_t block = 0; block < count_blocks(rows_); ++block)
        sum += hashes_[block * count + a];
      result[a] = static_cast<double>(sum >> 11U);
    }
    return result;
  }

 private:
  static constexpr std::size_t kBlockRows = 256;  // Saved fits depend on this value.

  static std::size_t count_blocks(std::size_t rows) { return (rows + kBlockRows - 1) / kBlockRows; }

  void hash_block(std::size_t block) {
    const std::size_t begin = block * kBlockRows;
    for (std::size_t a = 0; a < arrays_.size(); ++a) {
      const Array& array = arrays_[a];
      std::uint64_t hash = begin;
      for (std::size_t j = 0; j < array.columns; ++j) {
        hash = kernels().hash(array.data + (j * rows_ + begin) * array.size,
                              std::min(kBlockRows, rows_ - begin) * array.size, hash);
      }
      hashes_[block * arrays_.size() + a] = hash;
    }
  }

  std::vector<Array> arrays_;
  std::size_t rows_;
  std::vector<std::uint64_t> hashes_;
};

}  // namespace leastsq
