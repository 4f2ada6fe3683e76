#include "core/inference/prediction.h"

#include "core/inference/estimates.h"
#include "core/inference/relations.h"
#include "core/solver/whitening.h"

namespace leastsq {
namespace {

class Predictor {
 public:
  Predictor(const Design& design, const Solution& solution)
      : whitening(design, solution),
        solution_(solution),
        tolerances_(compute_relation_tolerances(solution)),
        covariance_(solution.covariance),
        floors_(solution.compute_variance_floors()),
        non_estimable_(solution.non_estimable),
        minus_b_(solution.width()) {
    add_to(minus_b_, solution.coefficients, -1);
    const Moments& moments = solution.moments;
    for (std::size_t a = 0; a < tolerances_.size(); ++a) {
      const Span relation = solution.basis.relations.column(a);
      const double norm = is_rounded_relation(moments, relation)
                              ? compute_norm(moments.sums, relation, moments.width())
                              : 0;
      residuals_.push_back(norm > 0 ? norm * std::sqrt(moments.cases) / moments.norm(0) : 0);
    }
    for (std::vector<double>* factors : {&covariance_, &non_estimable_}) {
      factors->resize(factors->size() + 2 * solution.rank());  // See combine_columns().
    }
  }

  // With no response, the residual is minus the prediction.
  void compute_fit(Tile& tile, double* out) const {
    const double unit = solution_.length(1);
    const double* residual = tile.combine(minus_b_.column(), 1).hi;
    for (std::size_t i = 0; i < tile.rows; ++i) out[i] = 0 - residual[i] * unit;
  }

  void mark_non_estimable(Tile& tile, const double* squares, double* fit,
                          Indices& non_estimable_rows) const {
    for (std::size_t a = 0; a < tolerances_.size(); ++a) {
      const double* value = tile.combine(solution_.basis.relations.column(a), 0).hi;
      for (std::size_t i = 0; i < tile.rows; ++i) {
        if (!std::isnan(fit[i]) &&
            std::abs(value[i]) > tolerances_[a] * std::sqrt(squares[i]) + residuals_[a]) {
          fit[i] = kMissing;
          non_estimable_rows.push_back(tile.begin + i);
        }
      }
    }
  }

  // z' Cov(Z'y) z
  void compute_variances(const Columns& z, const double* squares, Buffers& scratch,
                         std::size_t rows, double* out) const {
    const bool classical = solution_.covariance.empty();
    const double variance = classical ? solution_.variance() : 0;
    for (std::size_t i = 0; i < rows; ++i) out[i] = variance * squares[i];
    if (classical) return;
    combine_columns(scratch, z.size(), z, covariance_, rows);
    for (std::size_t j = 0; j < z.size(); ++j) kernels().times(out, z[j], scratch[j], true, rows);
    double min_variances[kTileRows] = {};
    for (std::size_t j = 0; j < z.size(); ++j) {
      for (std::size_t i = 0; i < rows; ++i) min_variances[i] += floors_[j] * z[j][i] * z[j][i];
    }
    for (std::size_t i = 0; i < rows; ++i) {
      if (out[i] < min_variances[i]) out[i] = kMissing;
    }
    const std::size_t directions = solution_.non_estimable.size() / z.size();
    combine_columns(scratch, directions, z, non_estimable_, rows);
    for (std::size_t j = 0; j < directions; ++j) {
      for (std::size_t i = 0; i < rows; ++i) {
        if (scratch[j][i] * scratch[j][i] > kSquaredCosineTolerance * squares[i]) out[i] = kMissing;
      }
    }
  }

  const Whitening whitening;

 private:
  const Solution& solution_;
  std::vector<double> tolerances_;
  // By relation: a bound on its residual in a fitted row of average weight.
  std::vector<double> residuals_;
  std::vector<double> covariance_;
  std::vector<double> floors_;
  std::vector<double> non_estimable_;
  DoubleDoubleMatrix minus_b_;
};

}  // namespace

Indices predict(const Design& design, const Solution& solution, const Interval& interval,
                const Predictions& out, const Workers& workers) {
  struct Part {
    WhitenedTile whitened;
    Buffers scratch;
    Indices non_estimable_rows;
  };
  const Predictor predictor(design, solution);
  const bool needs_variance = out.std_error != nullptr || out.lower != nullptr;
  const bool whiten = needs_variance || out.leverage != nullptr || !solution.basis.aliased.empty();
  const double unit = solution.length(1);
  const double scale = 1 / unit;
  const auto visit = [&](Part& part, Tile& tile) {
    double* fit = out.fit != nullptr ? out.fit + tile.begin : nullptr;
    if (fit != nullptr) predictor.compute_fit(tile, fit);
    if (!whiten) return;
    predictor.whitening.apply(tile, part.whitened);
    const double* squares = part.whitened.sum_squares(tile.rows);
    if (out.leverage != nullptr) std::copy_n(squares, tile.rows, out.leverage + tile.begin);
    if (fit == nullptr) return;
    predictor.mark_non_estimable(tile, squares, fit, part.non_estimable_rows);
    if (!needs_variance) return;
    double variance[kTileRows];
    predictor.compute_variances(part.whitened.z, squares, part.scratch, tile.rows, variance);
    for (std::size_t i = 0; i < tile.rows; ++i) {
      const std::size_t row = tile.begin + i;
      if (std::isnan(fit[i])) variance[i] = kMissing;
      if (tile.effect_leverage != nullptr && !solution.covariance.empty()) {
        variance[i] += solution.variance() * tile.effect_leverage[i];
      }
      if (out.std_error != nullptr) out.std_error[row] = std::sqrt(variance[i]) * unit;
      if (out.lower == nullptr) continue;
      const double noise = interval.noise[interval.noise_by_row ? row : 0] * scale;
      const double half_width = interval.quantile * std::sqrt(variance[i] + noise * noise) * unit;
      out.lower[row] = fit[i] - half_width;
      out.upper[row] = fit[i] + half_width;
    }
  };
  Indices non_estimable_rows;
  const auto merge = [&](Part& part) {
    non_estimable_rows.insert(non_estimable_rows.end(), part.non_estimable_rows.begin(),
                              part.non_estimable_rows.end());
    part.non_estimable_rows.clear();
  };
  const std::size_t rank = solution.rank();
  // With several ways of clustering, there can be more non-estimable directions than the rank.
  const std::size_t scratch_count =
      rank > 0 ? std::max(rank, solution.non_estimable.size() / rank) : 0;
  for_each_tile(
      design, solution.moments.scale, workers,
      choose_chunk_rows(design.rows, predictor.whitening.estimate_cost()),
      [&] {
        return Part{WhitenedTile(rank), Buffers(scratch_count + 2), {}};
      },
      visit, merge);
  std::sort(non_estimable_rows.begin(), non_estimable_rows.end());
  return non_estimable_rows;
}

}  // namespace leastsq
