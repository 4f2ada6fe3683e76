#include "core/inference/cluster_moments.h"

#include <deque>

#include "core/numeric/pivoted_cholesky.h"
#include "core/solver/whitening.h"

namespace leastsq {
namespace {

// The fitted rows from `begin` to `end`, sorted by cluster with a stable counting sort.
struct SortedRows {
  SortedRows(const ClusteredRows& data, std::size_t begin, std::size_t end)
      : rows(end - begin), starts(data.cluster_count + 1) {
    for (std::size_t row = begin; row < end; ++row) ++starts[data.cluster[row]];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    Indices next = starts;
    for (std::size_t row = begin; row < end; ++row) {
      rows[next[data.cluster[row] - 1]++] = static_cast<int>(row);
    }
  }

  std::vector<int> rows;  // Counted from 0.
  Indices starts;         // Each cluster's first index in `rows`, then the number of rows.
};

// One worker's tile of [Z e], for any rows of the fit.
class ScatteredTile {
 public:
  ScatteredTile(const ClusteredRows& data, const std::vector<Whitening>& whitenings)
      : data_(data), whitenings_(whitenings), weighted_(data.count_coordinates() + 1) {
    for (const ColumnBlock& block : data.blocks) {
      const Reader& reader = readers_.emplace_back(block);
      columns_.insert(columns_.end(), reader.whitened.z.begin(), reader.whitened.z.end());
    }
    columns_.push_back(residuals_);
  }

  // Calls visit(cluster, gram) for each cluster from `first` to `end` that has a positive weight
  // among the `sorted` rows. `gram` has the upper triangle of their cross-products.
  template <class Visit>
  void for_each_gram(const SortedRows& sorted, std::size_t first, std::size_t end, Visit visit) {
    const Indices& starts = sorted.starts;
    arma::mat gram(columns_.size(), columns_.size());
    std::size_t tile_begin = 0;
    std::size_t tile_end = 0;
    for (std::size_t c = first; c < end; ++c) {
      if (starts[c] == starts[c + 1]) continue;
      gram.zeros();
      double weight = 0;
      for (std::size_t row = starts[c]; row < starts[c + 1]; row = tile_end) {
        if (row >= tile_end) {
          tile_begin = row;
          tile_end = std::min(row + kTileRows, starts[end]);
          load(sorted.rows.data() + row, tile_end - row);
        }
        weight +=
            add_cross_products(row - tile_begin, std::min(tile_end, starts[c + 1]) - row, gram);
      }
      if (weight > 0) visit(c, gram);
    }
  }

 private:
  void load(const int* rows, std::size_t count) {
    for (std::size_t b = 0; b < readers_.size(); ++b) {
      Reader& reader = readers_[b];
      const int* selection = data_.blocks[b].design.selection;
      for (std::size_t i = 0; i < count; ++i) {
        reader.selection[i] = selection != nullptr ? selection[rows[i]] : rows[i] + 1;
      }
      reader.design.rows = count;
      reader.tile.load(0);
      whitenings_[b].apply(reader.tile, reader.whitened);
    }
    const Solution& solution = data_.get_solution();
    const double scale = solution.moments.scale[solution.width()];
    for (std::size_t i = 0; i < count; ++i) residuals_[i] = data_.residuals[rows[i]] * scale;
    const double* weights = readers_.front().tile.weights;
    for (std::size_t j = 0; j < columns_.size() && weights != nullptr; ++j) {
      kernels().times(weighted_[j], columns_[j], weights, false, count);
    }
  }

  // Adds `count` rows from `first` to the upper triangle of `gram`. Returns their total weight.
  double add_cross_products(std::size_t first, std::size_t count, arma::mat& gram) {
    const double* weights = readers_.front().tile.weights;
    left_.clear();
    right_.clear();
    for (std::size_t j = 0; j < columns_.size(); ++j) {
      left_.push_back((weights != nullptr ? weighted_[j] : columns_[j]) + first);
      right_.push_back(columns_[j] + first);
    }
    kernels().gram(gram.memptr(), gram.n_rows, left_, right_, true, count, {});
    return weights != nullptr ? std::accumulate(weights + first, weights + first + count, 0.0)
                              : static_cast<double>(count);
  }

  struct Reader {
    explicit Reader(const ColumnBlock& block)
        : design(block.design),
          tile(design, block.solution.moments.scale),
          whitened(block.solution.rank()) {
      design.selection = selection;
      design.response = {};
      design.offsets.clear();
    }
    int selection[kTileRows] = {};
    Design design;
    Tile tile;
    WhitenedTile whitened;
  };

  const ClusteredRows& data_;
  const std::vector<Whitening>& whitenings_;
  std::deque<Reader> readers_;
  double residuals_[kTileRows] = {};
  Buffers weighted_;
  Columns columns_;
  Columns left_;
  Columns right_;
};

ClusterMoments factorize_moments(const arma::mat& gram, PivotedCholesky& cholesky) {
  const std::size_t order = gram.n_rows - 1;
  double largest = 0;
  for (std::size_t j = 0; j < order; ++j) largest = std::max(largest, gram.at(j, j));
  cholesky.factorize(gram, 1e-14 * largest);
  ClusterMoments result{cholesky.get_factor(), arma::vec(gram.colptr(order), order), {}};
  result.reduced_score.set_size(cholesky.rank());
  for (std::size_t k = 0; k < cholesky.rank(); ++k) {
    result.reduced_score[k] = cholesky.get_reduced_value(k);
  }
  result.factor.shed_row(order);
  return result;
}

using OptionalMoments = std::vector<std::optional<ClusterMoments>>;

// For few clusters. A task has a range of rows that stays in cache, and the tasks' sums are added.
OptionalMoments sum_by_row_range(const ClusteredRows& data,
                                 const std::vector<Whitening>& whitenings, const Workers& workers) {
  const std::size_t row_count = data.blocks.front().design.rows;
  const std::size_t task_rows = std::max<std::size_t>(4096, 64 * data.cluster_count);
  const std::size_t task_count = (row_count + task_rows - 1) / task_rows;
  struct Part {
    std::optional<ScatteredTile> tile;
    std::vector<std::pair<std::size_t, arma::mat>> grams;
  };
  std::vector<Part> parts(workers.count(task_count));
  std::vector<arma::mat> totals(data.cluster_count);
  const auto work = [&](std::size_t worker, std::size_t task) {
    Part& part = parts[worker];
    if (!part.tile) part.tile.emplace(data, whitenings);
    part.grams.clear();
    part.grams.reserve(data.cluster_count);
    const SortedRows sorted(data, task * task_rows, std::min(row_count, (task + 1) * task_rows));
    part.tile->for_each_gram(
        sorted, 0, data.cluster_count,
        [&](std::size_t c, const arma::mat& gram) { part.grams.emplace_back(c, gram); });
  };
  workers.run(task_count, work, [&](std::size_t worker, std::size_t) {
    for (const auto& [c, gram] : parts[worker].grams) {
      if (totals[c].is_empty()) totals[c].zeros(arma::size(gram));
      totals[c] += gram;
    }
  });
  OptionalMoments moments(data.cluster_count);
  PivotedCholesky cholesky;
  for (std::size_t c = 0; c < totals.size(); ++c) {
    if (!totals[c].is_empty()) moments[c] = factorize_moments(totals[c], cholesky);
  }
  return moments;
}

// For many clusters. A task has consecutive clusters with all their rows, and stores only factors.
OptionalMoments sum_by_cluster_range(const ClusteredRows& data,
                                     const std::vector<Whitening>& whitenings,
                                     const Workers& workers) {
  const SortedRows sorted(data, 0, data.blocks.front().design.rows);
  const std::size_t width = data.count_coordinates() + 1;
  const std::size_t task_rows = choose_chunk_rows(sorted.rows.size(), (width + 32) * width);
  Indices first_clusters{0};
  for (std::size_t c = 1; c <= data.cluster_count; ++c) {
    const std::size_t row_count = sorted.starts[c] - sorted.starts[first_clusters.back()];
    if (c == data.cluster_count || row_count >= task_rows) first_clusters.push_back(c);
  }
  OptionalMoments moments(data.cluster_count);
  workers.run(first_clusters.size() - 1, [&](std::size_t, std::size_t task) {
    PivotedCholesky cholesky;
    const auto store = [&](std::size_t c, const arma::mat& gram) {
      moments[c] = factorize_moments(gram, cholesky);
    };
    ScatteredTile(data, whitenings)
        .for_each_gram(sorted, first_clusters[task], first_clusters[task + 1], store);
  });
  return moments;
}

}  // namespace

std::size_t ClusteredRows::count_coordinates() const {
  std::size_t count = 0;
  for (const ColumnBlock& block : blocks) count += block.solution.rank();
  return count;
}

arma::mat ClusteredRows::extend_directions(const arma::mat& directions) const {
  return arma::resize(directions, count_coordinates(), directions.n_cols);
}

std::vector<ClusterMoments> compute_cluster_moments(const ClusteredRows& rows,
                                                    const Workers& workers) {
  std::vector<Whitening> whitenings;
  whitenings.reserve(rows.blocks.size());
  for (const ColumnBlock& block : rows.blocks) {
    whitenings.emplace_back(block.design, block.solution);
  }
  const std::size_t width = rows.count_coordinates() + 1;
  const bool has_few_clusters =
      rows.cluster_count * std::max<std::size_t>(width * width, 512) <= 262'144;
  OptionalMoments moments = has_few_clusters ? sum_by_row_range(rows, whitenings, workers)
                                             : sum_by_cluster_range(rows, whitenings, workers);
  std::vector<ClusterMoments> result;
  result.reserve(moments.size());
  for (std::optional<ClusterMoments>& cluster : moments) {
    if (cluster) result.push_back(std::move(*cluster));
  }
  return result;
}

}  // namespace leastsq
