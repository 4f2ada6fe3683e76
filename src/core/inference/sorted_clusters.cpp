#include "core/inference/sorted_clusters.h"

#include <algorithm>
#include <utility>

#include "core/numeric/pairs.h"
#include "core/solver/whitening.h"

namespace leastsq {
namespace {

// Row r of `out` gets the sums of `z` times `factors` over the rows that end before `ends[r]`.
// Four columns at a time hide the latency of the additions.
void sum_runs(const Columns& z, const double* factors, const std::vector<std::size_t>& ends,
              Buffers& out) {
  for (std::size_t j = 0; j < z.size(); j += 4) {
    const double* x[4];
    for (std::size_t k = 0; k < 4; ++k) x[k] = z[std::min(j + k, z.size() - 1)];
    std::size_t i = 0;
    for (std::size_t run = 0; run < ends.size(); ++run) {
      Pair low{};
      Pair high{};
      for (; i < ends[run]; ++i) {
        low += Pair{x[0][i], x[1][i]} * factors[i];
        high += Pair{x[2][i], x[3][i]} * factors[i];
      }
      out[j][run] = low[0];
      out[j + 1][run] = low[1];
      out[j + 2][run] = high[0];
      out[j + 3][run] = high[1];
    }
  }
}

}  // namespace

std::vector<double> compute_sorted_cluster_meat(const Sandwich& sandwich, const int* cluster) {
  const std::size_t rank = sandwich.solution.rank();
  struct Part {
    explicit Part(std::size_t rank) : whitened(rank), runs(rank), gram(rank * rank) {}
    WhitenedTile whitened;
    WhitenedTile runs;
    std::vector<double> gram;  // Of the runs that touch neither end of a tile.
    std::vector<std::size_t> ends;
    std::vector<int> end_clusters;
    std::vector<double> end_scores;
  };
  const Whitening whitening(sandwich.design, sandwich.solution);
  const double scale = sandwich.solution.moments.scale.back();
  const auto visit = [&](Part& part, Tile& tile) {
    whitening.apply(tile, part.whitened);
    const int* codes = cluster + tile.begin;
    double factors[kTileRows];
    part.ends.clear();
    for (std::size_t i = 0; i < tile.rows; ++i) {
      factors[i] = sandwich.residuals[tile.begin + i] * scale * tile.weight(i);
      if (i + 1 == tile.rows || codes[i + 1] != codes[i]) part.ends.push_back(i + 1);
    }
    sum_runs(part.whitened.z, factors, part.ends, part.runs.values);
    // A single run is moved twice, the second time as 0.
    for (const std::size_t run : {std::size_t{0}, part.ends.size() - 1}) {
      part.end_clusters.push_back(codes[part.ends[run] - 1]);
      for (std::size_t j = 0; j < rank; ++j) {
        part.end_scores.push_back(std::exchange(part.runs.values[j][run], 0.0));
      }
    }
    kernels().gram(part.gram.data(), rank, part.runs.z, part.runs.z, true, part.ends.size(),
                   tile.ahead);
  };
  std::vector<double> total(rank * rank);
  std::vector<double> scores;  // Of the clusters that touch an end of a tile.
  int last_cluster = 0;
  std::size_t count = 0;
  const auto merge = [&](Part& part) {
    add_row(total.data(), part.gram.data(), total.size());
    std::fill(part.gram.begin(), part.gram.end(), 0.0);
    for (std::size_t k = 0; k < part.end_clusters.size(); ++k) {
      if (part.end_clusters[k] != last_cluster) scores.resize(++count * rank);
      last_cluster = part.end_clusters[k];
      add_row(scores.data() + (count - 1) * rank, part.end_scores.data() + k * rank, rank);
    }
    part.end_clusters.clear();
    part.end_scores.clear();
  };
  for_each_tile(
      sandwich.design, sandwich.solution.moments.scale, sandwich.workers,
      choose_chunk_rows(sandwich.design.rows, whitening.estimate_cost(), rank * rank),
      [&] { return Part(rank); }, visit, merge);
  mirror_upper_triangle(total, rank);
  add_row(total.data(), sum_outer_products(scores.data(), rank, count).data(), total.size());
  return total;
}

}  // namespace leastsq
