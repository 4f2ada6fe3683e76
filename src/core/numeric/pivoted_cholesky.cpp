#include "core/numeric/pivoted_cholesky.h"

#include <algorithm>

namespace leastsq {

void PivotedCholesky::factorize(const arma::mat& augmented, double tolerance) {
  const std::size_t order = augmented.n_rows - 1;
  factor_.set_size(order + 1, order);
  diagonal_.resize(order);
  for (std::size_t i = 0; i < order; ++i) diagonal_[i] = augmented.at(i, i);
  pivots_.clear();
  while (rank() < order) {
    const auto largest = std::max_element(diagonal_.begin(), diagonal_.end());
    if (!(*largest > tolerance)) return;
    const auto pivot = static_cast<std::size_t>(largest - diagonal_.begin());
    const double root = std::sqrt(*largest);
    double* column = factor_.colptr(rank());
    for (std::size_t i = 0; i <= order; ++i) {
      column[i] = augmented.at(std::min(i, pivot), std::max(i, pivot));
    }
    for (std::size_t k = 0; k < rank(); ++k) {
      const double* earlier = factor_.colptr(k);
      const double multiplier = earlier[pivot];
      for (std::size_t i = 0; i <= order; ++i) column[i] -= multiplier * earlier[i];
    }
    const double reciprocal = 1 / root;
    for (std::size_t i = 0; i <= order; ++i) column[i] *= reciprocal;
    for (const std::size_t i : pivots_) column[i] = 0;
    for (std::size_t i = 0; i < order; ++i) diagonal_[i] -= column[i] * column[i];
    column[pivot] = root;
    diagonal_[pivot] = 0;
    pivots_.push_back(pivot);
  }
}

arma::vec PivotedCholesky::substitute_backward(std::size_t row) const {
  arma::vec result(factor_.n_cols, arma::fill::zeros);
  for (std::size_t k = rank(); k-- > 0;) {
    const double* column = factor_.colptr(k);
    double sum = column[row];
    for (std::size_t j = k + 1; j < rank(); ++j) sum -= column[pivots_[j]] * result[pivots_[j]];
    result[pivots_[k]] = sum / column[pivots_[k]];
  }
  return result;
}

arma::mat PivotedCholesky::compute_null_vectors() const {
  arma::mat result(factor_.n_cols, factor_.n_cols - rank());
  for (std::size_t row = 0, k = 0; k < result.n_cols; ++row) {
    if (std::find(pivots_.begin(), pivots_.end(), row) != pivots_.end()) continue;
    arma::vec vector = substitute_backward(row);
    vector[row] = -1;
    result.col(k++) = vector / std::sqrt(sum_of_squares(vector));
  }
  return result;
}

}  // namespace leastsq
