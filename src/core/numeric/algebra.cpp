#include "core/numeric/algebra.h"

#include "core/numeric/kernels.h"

namespace leastsq {
namespace {

// Small enough for OpenBLAS to factor on one thread.
constexpr std::size_t kBlock = 48;

// Rows `begin` onward of columns `first` to `end`.
Columns slice_columns(const arma::mat& a, std::size_t begin, std::size_t first, std::size_t end) {
  Columns columns;
  for (std::size_t j = first; j < end; ++j) columns.push_back(a.colptr(j) + begin);
  return columns;
}

}  // namespace

arma::mat crossprod(const arma::mat& a, const arma::mat& b, const Workers& workers) {
  arma::mat result(a.n_cols, b.n_cols, arma::fill::zeros);
  if (result.is_empty()) return result;
  workers.run((a.n_cols + kBlock - 1) / kBlock, [&](std::size_t, std::size_t task) {
    const std::size_t first = task * kBlock;
    const std::size_t end = std::min<std::size_t>(first + kBlock, a.n_cols);
    for (std::size_t begin = 0; begin < a.n_rows; begin += kTileRows) {
      const std::size_t rows = std::min<std::size_t>(kTileRows, a.n_rows - begin);
      if (a.submat(begin, first, begin + rows - 1, end - 1).is_zero()) continue;
      kernels().gram(result.memptr() + first, a.n_cols, slice_columns(a, begin, first, end),
                     slice_columns(b, begin, 0, b.n_cols), false, rows, {});
    }
  });
  return result;
}

arma::mat compute_complement(const arma::mat& columns) {
  arma::mat rotation(columns.n_rows, columns.n_rows, arma::fill::eye);
  arma::mat triangle;
  if (!columns.is_empty() && !arma::qr(rotation, triangle, columns)) {
    throw std::runtime_error("a QR decomposition failed");
  }
  return rotation.tail_cols(columns.n_rows - columns.n_cols);
}

std::optional<arma::mat> compute_inverse_cholesky(const arma::mat& gram, const Workers& workers) {
  arma::mat inverse(arma::size(gram), arma::fill::zeros);
  // Border the inverse T with a block of columns at a time: R12 = T' G12, T12 = -T R12 T22.
  for (std::size_t begin_column = 0; begin_column < gram.n_cols; begin_column += kBlock) {
    const arma::span block(begin_column,
                           std::min<std::size_t>(begin_column + kBlock, gram.n_cols) - 1);
    const arma::mat earlier = inverse.submat(0, 0, arma::size(begin_column, begin_column));
    // head_rows(0) would bind a null reference inside Armadillo.
    const arma::mat border = arma::resize(gram.cols(block), begin_column, block.b - block.a + 1);
    const arma::mat upper = crossprod(earlier, border, workers);
    arma::mat factor;
    arma::mat corner;
    if (!arma::chol(factor, arma::symmatu(gram(block, block) - crossprod(upper, upper, workers))) ||
        !arma::inv(corner, arma::trimatu(factor))) {
      return std::nullopt;
    }
    inverse(block, block) = corner;
    if (begin_column > 0) {
      inverse(arma::span(0, begin_column - 1), block) =
          -crossprod(earlier.t(), crossprod(upper.t(), corner, workers), workers);
    }
  }
  return inverse;
}

}  // namespace leastsq
