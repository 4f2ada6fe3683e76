#include "core/inference/bootstrap.h"

#include "core/inference/directions.h"
#include "core/numeric/pivoted_cholesky.h"
#include "core/numeric/random_stream.h"
#include "core/solver/whitening.h"

namespace leastsq {
namespace {

// One worker's sums of weighted cross-products of the rows of a matrix.
class WeightedGram {
 public:
  explicit WeightedGram(const arma::mat& rows)
      : rows_(rows),
        buffers_(rows.n_cols),
        left_(buffers_.get_columns(rows.n_cols)),
        right_(left_) {}

  // Adds the rows from `begin` to `end` to the upper triangle of `gram`. `weights` starts at
  // `begin`.
  void add_rows(std::size_t begin, std::size_t end, const double* weights, arma::mat& gram) {
    for (std::size_t first = begin; first < end; first += kTileRows) {
      const std::size_t count = std::min(kTileRows, end - first);
      for (std::size_t j = 0; j < rows_.n_cols; ++j) {
        right_[j] = rows_.colptr(j) + first;
        kernels().times(buffers_[j], right_[j], weights + (first - begin), false, count);
      }
      kernels().gram(gram.memptr(), gram.n_rows, left_, right_, true, count, {});
    }
  }

  std::vector<double> weights;
  std::vector<std::uint32_t> counts;

 private:
  const arma::mat& rows_;
  Buffers buffers_;
  Columns left_;
  Columns right_;
};

}  // namespace

Resampler::Resampler(const ClusteredRows& rows)
    : directions_(rows.extend_directions(get_coefficient_directions(rows.get_solution()))),
      units_(get_units(rows.get_solution())) {}

Resampler::Resampler(const ClusteredRows& rows, const Workers& workers) : Resampler(rows) {
  const std::vector<ClusterMoments> clusters = compute_cluster_moments(rows, workers);
  first_rows_.push_back(0);
  for (const ClusterMoments& cluster : clusters) {
    first_rows_.push_back(first_rows_.back() + cluster.factor.n_cols);
  }
  rows_.set_size(first_rows_.back(), directions_.n_rows + 1);
  for (std::size_t g = 0; g < clusters.size(); ++g) {
    if (clusters[g].factor.is_empty()) continue;
    rows_.rows(first_rows_[g], first_rows_[g + 1] - 1) =
        arma::join_rows(clusters[g].factor.t(), clusters[g].reduced_score);
  }
}

Resampler::Resampler(const ClusteredRows& rows, const arma::uvec& case_rows,
                     const double* frequency, const Workers& workers)
    : Resampler(rows) {
  const Design& design = rows.blocks.front().design;
  rows_.set_size(design.rows, directions_.n_rows + 1);
  double* column = rows_.memptr();
  for (const ColumnBlock& block : rows.blocks) {
    write_whitened(block.design, block.solution, column, workers);
    column += block.solution.rank() * design.rows;
  }
  const std::vector<double>& scale = rows.get_solution().moments.scale;
  const auto write_residuals = [&](int /*state*/, const Tile& tile) {
    for (std::size_t i = 0, row = tile.begin; i < tile.rows; ++i, ++row) {
      column[row] = rows.residuals[row] * scale.back() * std::sqrt(tile.weight(i));
    }
  };
  for_each_tile(
      design, scale, workers, choose_chunk_rows(design.rows, design.width), [] { return 0; },
      write_residuals);
  if (frequency != nullptr) rows_.each_col() /= arma::sqrt(arma::vec(frequency, design.rows));
  if (frequency != nullptr || case_rows.n_elem < design.rows) rows_ = rows_.rows(case_rows);
  first_rows_ = make_index_range(0, rows_.n_rows + 1);
}

// accumulate(sample, sums, gram) sets `gram`, which starts at 0, in about `cost` operations.
template <class Accumulate>
arma::mat Resampler::solve_samples(std::size_t sample_count, std::size_t cost,
                                   const Workers& workers, Accumulate accumulate) const {
  const std::size_t width = rows_.n_cols;
  const std::size_t chunk = 2'000'000 / (cost + (width + 8) * width * width) + 1;
  const arma::rowvec squares = arma::sum(arma::square(directions_), 0);
  arma::mat result(sample_count, directions_.n_cols);
  workers.run((sample_count + chunk - 1) / chunk, [&](std::size_t, std::size_t task) {
    WeightedGram sums(rows_);
    PivotedCholesky cholesky;
    arma::mat gram(width, width);
    for (std::size_t k = task * chunk; k < std::min(sample_count, (task + 1) * chunk); ++k) {
      gram.zeros();
      accumulate(k, sums, gram);
      cholesky.factorize(gram, kFullLeverage);
      const arma::vec change = cholesky.solve();
      for (std::size_t j = 0; j < result.n_cols; ++j) {
        result.at(k, j) = units_[j] * std::inner_product(change.begin(), change.end(),
                                                         directions_.begin_col(j), 0.0);
      }
      if (cholesky.rank() + 1 == width) continue;
      const arma::rowvec lost =
          arma::sum(arma::square(crossprod(cholesky.compute_null_vectors(), directions_, {})), 0);
      for (std::size_t j = 0; j < result.n_cols; ++j) {
        if (lost[j] > kSquaredCosineTolerance * squares[j]) result.at(k, j) = kMissing;
      }
    }
  });
  return result;
}

arma::mat Resampler::draw_samples(std::size_t sample_count, std::uint64_t seed,
                                  const Workers& workers) const {
  const auto unit_count = static_cast<std::uint32_t>(first_rows_.size() - 1);
  const auto accumulate = [&](std::size_t sample, WeightedGram& sums, arma::mat& gram) {
    RandomStream stream(seed, sample);
    sums.counts.assign(unit_count, 0);
    for (std::size_t i = 0; i < unit_count; ++i) ++sums.counts[stream.draw_index(unit_count)];
    sums.weights.resize(rows_.n_rows);
    for (std::size_t unit = 0; unit < unit_count; ++unit) {
      for (std::size_t row = first_rows_[unit]; row < first_rows_[unit + 1]; ++row) {
        sums.weights[row] = sums.counts[unit];
      }
    }
    sums.add_rows(0, rows_.n_rows, sums.weights.data(), gram);
  };
  return solve_samples(sample_count, rows_.n_elem * rows_.n_cols, workers, accumulate);
}

// The moments of all units are Z'WZ = I and Z'We = 0.
arma::mat Resampler::omit_each_unit(const Workers& workers) const {
  const std::vector<double> minus_ones(rows_.n_cols, -1);
  const auto accumulate = [&](std::size_t unit, WeightedGram& sums, arma::mat& gram) {
    gram.diag().ones();
    sums.add_rows(first_rows_[unit], first_rows_[unit + 1], minus_ones.data(), gram);
  };
  return solve_samples(first_rows_.size() - 1, 0, workers, accumulate);
}

}  // namespace leastsq
