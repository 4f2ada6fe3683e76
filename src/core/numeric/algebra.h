// Armadillo for the p-by-p work in doubles.
#pragma once

#include <armadillo>
#include <numeric>
#include <optional>

#include "core/numeric/double_double_algebra.h"

namespace leastsq {

inline arma::mat to_doubles(const DoubleDoubleMatrix& a) {
  return {a.values.data(), a.rows, a.columns};
}
inline DoubleDoubleMatrix to_double_double(const arma::mat& a) {
  return to_double_double(a.memptr(), a.n_rows, a.n_cols);
}
inline std::vector<double> flatten(const arma::mat& a) { return {a.begin(), a.end()}; }

// Not arma::dot(), after which OpenBLAS's threads busy-wait and compete with the workers.
inline double sum_of_squares(const arma::mat& a) {
  return std::inner_product(a.begin(), a.end(), a.begin(), 0.0);
}

// a' * b on our kernels: R's default BLAS is ten times slower and cannot be interrupted.
arma::mat crossprod(const arma::mat& a, const arma::mat& b, const Workers& workers);

// An orthonormal basis of the orthogonal complement of linearly independent `columns`.
arma::mat compute_complement(const arma::mat& columns);

// The inverse of the upper Cholesky factor, or nothing if the matrix is not positive definite.
// Meant for well-conditioned matrices.
std::optional<arma::mat> compute_inverse_cholesky(const arma::mat& gram, const Workers& workers);

}  // namespace leastsq
