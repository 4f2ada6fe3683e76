#include "core/inference/box_cox.h"

#include <cmath>
#include <numeric>
#include <utility>

#include "core/solver/whitening.h"

namespace leastsq {
namespace {

// Let r be a transformed response minus Z times its `effects`. Each power has rank + 1 sums: Z'Wr
// and then r'Wr. `effects` has the same layout, or is empty for zeros.
std::vector<double> sum_transformed_products(const Design& design, const Solution& solution,
                                             const double* log_response,
                                             const std::vector<double>& powers,
                                             const std::vector<double>& effects,
                                             const Workers& workers) {
  const std::size_t rank = solution.rank();
  const std::size_t stride = rank + 1;
  struct Part {
    WhitenedTile whitened;
    std::vector<double> sums;
  };
  std::vector<double> total(stride * powers.size());
  const Whitening whitening(design, solution);
  const auto visit = [&](Part& part, Tile& tile) {
    whitening.apply(tile, part.whitened);
    double values[kTileRows];
    double weighted[kTileRows];
    Columns left = part.whitened.z;
    left.push_back(values);
    const Columns right{weighted};
    for (std::size_t k = 0; k < powers.size(); ++k) {
      const double* logs = log_response + tile.begin;
      for (std::size_t i = 0; i < tile.rows; ++i) {
        values[i] = powers[k] == 0 ? logs[i] : std::expm1(powers[k] * logs[i]) / powers[k];
      }
      for (std::size_t j = 0; j < rank && !effects.empty(); ++j) {
        const double effect = effects[j + k * stride];
        for (std::size_t i = 0; i < tile.rows; ++i) values[i] -= effect * left[j][i];
      }
      for (std::size_t i = 0; i < tile.rows; ++i) weighted[i] = values[i] * tile.weight(i);
      kernels().gram(&part.sums[k * stride], stride, left, right, false, tile.rows, tile.ahead);
    }
  };
  const auto merge = [&](Part& part) {
    for (std::size_t i = 0; i < total.size(); ++i) total[i] += std::exchange(part.sums[i], 0);
  };
  for_each_tile(
      design, solution.moments.scale, workers,
      choose_chunk_rows(design.rows, whitening.estimate_cost() + powers.size() * (100 + rank)),
      [&] {
        return Part{WhitenedTile(rank), std::vector<double>(total.size())};
      },
      visit, merge);
  return total;
}

}  // namespace

std::vector<double> compute_box_cox_squares(const Design& design, const Solution& solution,
                                            const double* log_response,
                                            const std::vector<double>& powers,
                                            const Workers& workers) {
  const std::size_t rank = solution.rank();
  std::vector<double> squares(powers.size());
  std::vector<double> sums;
  // r'Wr - |Z'Wr|^2 cancels in a close fit. A second pass then starts from the first's residuals.
  bool has_cancelled = true;
  for (int pass = 0; pass < 2 && has_cancelled; ++pass) {
    sums = sum_transformed_products(design, solution, log_response, powers, sums, workers);
    has_cancelled = false;
    for (std::size_t k = 0; k < powers.size(); ++k) {
      const double* own = &sums[k * (rank + 1)];
      squares[k] = own[rank] - std::inner_product(own, own + rank, own, 0.0);
      has_cancelled = has_cancelled || squares[k] < 1e-3 * own[rank];
    }
  }
  return squares;
}

}  // namespace leastsq
