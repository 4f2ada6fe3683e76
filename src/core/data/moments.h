// The weighted cross-products of the augmented columns: the sufficient statistics of least squares.
#pragma once

#include <stdexcept>
#include <vector>

#include "core/data/design.h"
#include "core/numeric/double_double_algebra.h"
#include "core/numeric/workers.h"

namespace leastsq {

struct Moments {
  // Symmetric; of the scaled columns, never shifted, so that moments of one scale add up.
  DoubleDoubleMatrix sums;
  // Powers of two that multiply the columns, so that squares neither overflow nor underflow.
  std::vector<double> scale;
  // A value near each scaled column's mean, 0 for the constant and for sparse columns.
  std::vector<double> shift;
  // Whether the sums were taken in double-double. If not, they were taken about `shift` in
  // doubles, and their errors are relative to the shifted columns.
  bool precise = false;
  double cases = 0;
  // A column per path from an input stored with less than double precision to a factor that is that
  // input or a function of it. Row 0 has the input's index. The other rows have the relative error
  // that the path causes in each augmented column. Empty unless set_rounding() ran.
  DoubleDoubleMatrix rounding{0, 0};
  double absorbed_df = 0;  // Effects::df, if the columns are residualized.

  // The constant and the predictors; also the response's index.
  std::size_t width() const { return sums.rows - 1; }
  double norm(std::size_t j) const { return std::sqrt(std::abs(sums(j, j).hi)); }
  double bound_rounding(Span relation) const {
    return leastsq::bound_rounding(sums, rounding, relation);
  }
  // The moments of some augmented columns: 0 first, and the one to be the response last.
  Moments select(const Indices& columns) const;
};

struct NotFinite : std::runtime_error {
  NotFinite() : std::runtime_error("a value is missing or infinite") {}
};

// Both throw NotFinite, without reading much further, at a missing or infinite value.
Moments accumulate_moments(const Design& design, const std::vector<double>& scale, bool precise,
                           const Workers& workers);
// Finds the scale too. That takes further passes only for sizes beyond 1e75 or below 1e-75.
Moments accumulate_moments(const Design& design, bool precise, const Workers& workers);

// The moments of the union of two sets of rows. Both are precise; their scales may differ.
Moments merge_moments(const Moments& a, const Moments& b);

// The largest difference between the entries of `a` and `b`, centred at the means of `a` and
// relative to its centred column norms.
double compute_discrepancy(const Moments& a, const Moments& b);

}  // namespace leastsq
