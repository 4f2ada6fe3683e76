// The cross-products of the standardized predictors and response, on which a penalty is defined.
#pragma once

#include "core/data/moments.h"
#include "core/numeric/algebra.h"
#include "core/numeric/kernels.h"

namespace leastsq::penalty {

// A standardized column is linearly dependent if its residual variance is at most this.
constexpr double kMinPivot = 1e-13;

// Columns are indexed from the first predictor; the response is last. A constant column has the
// inverse scale 0. Without an intercept the centers are 0, and a scale is the root mean square.
// A column is computed when it is first read.
class Correlations {
 public:
  // `sums` must outlive this object.
  Correlations(const DoubleDoubleMatrix& sums, bool intercept);
  // From the augmented columns' rows, for wide data.
  Correlations(const arma::mat& rows, const arma::vec& weights, bool intercept);

  std::size_t count_predictors() const { return centers.size() - 1; }
  const std::vector<double>& get_column(std::size_t j);
  // Computes column j unless it is stored. From the rows, the kernel takes three columns in the
  // time of one, so the two with the largest absolute `priorities` are computed with it.
  void load_column(std::size_t j, const std::vector<double>& priorities = {});
  // Replaces every column by its residual on column j: one step of a Cholesky factorization.
  // It does nothing if column j is dependent on those already eliminated.
  void eliminate(std::size_t j);

  std::vector<double> centers;
  std::vector<double> inverse_scales;
  std::vector<double> variances;             // Of the residuals on the eliminated columns.
  Indices pivots;                            // The eliminated columns.
  std::vector<std::vector<double>> factors;  // The Cholesky factor's column for each pivot.

 private:
  // For i <= j, from `sums_`.
  double compute_covariance(std::size_t i, std::size_t j) const;

  const DoubleDoubleMatrix* sums_ = nullptr;
  std::vector<DoubleDouble> means_;
  arma::mat rows_;
  std::vector<std::vector<double>> columns_;
  Indices applied_counts_;  // By column: how many of `factors` have been subtracted.
};

// The weighted cross-product of augmented columns i and j about the centers a and b.
inline double center_product(const DoubleDoubleMatrix& sums, std::size_t i, std::size_t j,
                             DoubleDouble a, DoubleDouble b) {
  return (sums(i, j) - a * sums(0, j) - b * (sums(0, i) - a * sums(0, 0))).hi;
}

// out += factor * x. Both loops are unrolled so that compilers vectorise them at -O2.
inline void add_multiple(double* __restrict out, double factor, const double* __restrict x,
                         std::size_t n) {
  std::size_t i = 0;
  for (; i + 4 <= n; i += 4) {
    out[i] += factor * x[i];
    out[i + 1] += factor * x[i + 1];
    out[i + 2] += factor * x[i + 2];
    out[i + 3] += factor * x[i + 3];
  }
  for (; i < n; ++i) out[i] += factor * x[i];
}

inline double sum_products(const double* a, const double* b, std::size_t n) {
  double sums[4] = {};
  std::size_t i = 0;
  for (; i + 4 <= n; i += 4) {
    sums[0] += a[i] * b[i];
    sums[1] += a[i + 1] * b[i + 1];
    sums[2] += a[i + 2] * b[i + 2];
    sums[3] += a[i + 3] * b[i + 3];
  }
  for (; i < n; ++i) sums[0] += a[i] * b[i];
  return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

}  // namespace leastsq::penalty
