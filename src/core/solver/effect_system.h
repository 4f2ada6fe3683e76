// The normal equations D'WD a = s of the absorbed effects' dummies D.
//
// The factor with most levels, the main factor, is eliminated exactly. The levels of the others,
// the reduced levels, then have the Schur complement S as their matrix. Preconditioned conjugate
// gradients solve it for several columns at once, by the cheapest of three methods that converges:
// 1. S is applied through the rows' codes, which suits factors that cross at random.
// 2. S is formed as a sparse matrix, with its diagonal as the preconditioner.
// 3. Its envelope factorization is the preconditioner, which suits poorly connected designs.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/data/design.h"
#include "core/numeric/envelope.h"

namespace leastsq {

// The progress of the solve of one column x.
struct EffectColumn {
  double square = 0;           // x'Wx, which sets the tolerance. The caller supplies it.
  double residual_square = 0;  // The same of x - Da, to about 1e-13 of `square`.
  double imbalance = 0;        // The squared norm of D'W(x - Da), with unit-length dummies.
  bool is_converged = false;
};

class EffectSystem {
 public:
  // Reads the design's rows, weights and codes. `workers` must outlive the system.
  EffectSystem(const Design& design, const Workers& workers);

  // `sums` is D'WX and `out` gets a solution, both in the layout of Effects::coefficients.
  void solve(const double* sums, double* out, std::vector<EffectColumn>& columns);

  // The rows' mean weight over their smallest; 1 if there is only one factor.
  double get_weight_ratio() const { return weight_ratio_; }

  // The next two write d'(D'WD)^- d by row of a design with the same levels. They return false at
  // once if S is too large to factor.
  // For rows that have positive weight in the system. This ends the use of the system.
  bool compute_fitted_leverage(const Design& rows, double* out);
  // For any rows whose d is estimable; a missing code gives NaN. It takes one solve per row.
  bool compute_new_leverage(const Design& rows, double* out);

 private:
  enum class Method { kRows, kSparse, kFactored };
  struct Iterates;

  std::size_t get_table_index(std::size_t reduced_level) const;
  double get_weight(std::size_t row) const { return weights_.empty() ? 1 : weights_[row]; }
  template <class Lanes, class GetMain>
  void sweep_rows(const std::vector<Lanes>& x, std::vector<Lanes>& out, GetMain get_main) const;
  template <class Lanes, class Poll>
  void iterate(Method method, std::size_t max_iterations, Iterates& iterates, std::size_t first,
               std::size_t count, Poll poll) const;
  SparseRows tabulate_groups() const;
  bool form_matrix(double max_entries);
  bool factor_matrix();
  void list_reduced_levels(const Design& rows, std::size_t row, std::uint32_t* out) const;

  const Workers& workers_;
  Effects effects_;
  std::size_t main_ = 0;
  std::size_t reduced_factors_ = 0;
  // The rows of positive weight, sorted by main level. A group is the rows of one main level.
  std::vector<std::uint32_t> group_starts_;
  std::vector<std::uint32_t> levels_;  // `reduced_factors_` for each row.
  std::vector<double> weights_;        // Empty without weights.
  std::vector<double> group_weights_;
  std::vector<double> level_weights_;  // Of the reduced levels, as are the next.
  std::vector<double> inverse_diagonal_;
  // Reduced levels with many rows. Their sums are taken in blocks, since the rounding errors of
  // many equal terms add up.
  std::vector<std::uint32_t> heavy_levels_;
  SparseRows matrix_;
  std::optional<Envelope> envelope_;
  double weight_ratio_ = 1;
  bool is_dense_ = false;  // Whether form_matrix() has failed.
  bool is_factored_ = false;
};

}  // namespace leastsq
