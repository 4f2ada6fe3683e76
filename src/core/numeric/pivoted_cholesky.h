// The Cholesky factor of a small positive semidefinite matrix. It calls no LAPACK, so that worker
// threads may use it.
#pragma once

#include "core/numeric/algebra.h"

namespace leastsq {

// For the augmented matrix [A b; b' .]: A = L L' and b = L y, where L has rank(A) columns.
class PivotedCholesky {
 public:
  // Reads the upper triangle of `augmented`. A pivot of at most `tolerance` counts as 0.
  void factorize(const arma::mat& augmented, double tolerance);

  std::size_t rank() const { return pivots_.size(); }
  // L, with y' as one more row.
  arma::mat get_factor() const { return factor_.head_cols(rank()); }
  // Element k of y.
  double get_reduced_value(std::size_t k) const { return factor_.at(factor_.n_rows - 1, k); }
  // A solution of A x = b.
  arma::vec solve() const { return substitute_backward(factor_.n_rows - 1); }
  // Unit vectors that span the null space of A.
  arma::mat compute_null_vectors() const;

 private:
  // The x that is 0 outside the pivots, and for which L'x is that `row` of the factor.
  arma::vec substitute_backward(std::size_t row) const;

  arma::mat factor_;
  std::vector<double> diagonal_;  // Of the Schur complement.
  Indices pivots_;
};

}  // namespace leastsq
