// The few matrix operations that exist in double-double.
#pragma once

#include <vector>

#include "core/numeric/double_double.h"
#include "core/numeric/workers.h"

namespace leastsq {

using Indices = std::vector<std::size_t>;

// from, from + 1, ..., up to but not including `end`.
Indices make_index_range(std::size_t from, std::size_t end);

// a * b and a' * b. `b` may have more rows than the product needs.
DoubleDoubleMatrix product(const DoubleDoubleMatrix& a, const DoubleDoubleMatrix& b);
DoubleDoubleMatrix transposed_product(const DoubleDoubleMatrix& a, const DoubleDoubleMatrix& b);
DoubleDoubleMatrix submatrix(const DoubleDoubleMatrix& a, const Indices& rows,
                             const Indices& columns);
DoubleDoubleMatrix to_double_double(const double* values, std::size_t rows, std::size_t columns);
// a += factor * b.
void add_to(DoubleDoubleMatrix& a, const DoubleDoubleMatrix& b, DoubleDouble factor = 1);
// Adds `part` to `total` and sets it to 0.
void add_and_reset(DoubleDoubleMatrix& total, DoubleDoubleMatrix& part);
DoubleDouble sum_of_squares(const DoubleDoubleMatrix& a);

// A column is aliased when its residual on the earlier ones is at most this fraction of the size of
// its relation, |x_j| + sum |c_k| |x_k|: little more than the rounding of the data.
constexpr double kAliasTolerance = 1e-14;
double compute_relation_size(const DoubleDoubleMatrix& gram, Span relation, std::size_t length);
// The Euclidean norm of X * relation, given X'X.
double compute_norm(const DoubleDoubleMatrix& gram, Span relation, std::size_t length);

// Whether `residual` is small enough to compare with bound_rounding(): at most kNearTolerance of
// the size of `relation`, or 100 times that of its size about the means, because centering in the
// formula shrinks a column but not its error. `gram` is as for bound_rounding().
constexpr double kNearTolerance = 1e-6;
bool is_near_relation(const DoubleDoubleMatrix& gram, Span relation, double residual);
// A first-order bound on the norm of the change in X * relation from the rounding of the inputs.
// `rounding` is as Moments::rounding, and `gram` has the response last, which `relation` omits.
double bound_rounding(const DoubleDoubleMatrix& gram, const DoubleDoubleMatrix& rounding,
                      Span relation);

// An orthonormal basis Z = X T of some columns X, taken in order.
struct Basis {
  DoubleDoubleMatrix whitener;  // T: a column per kept column; rows of aliased columns are 0.
  // A column n per aliased column, with X n = 0 and 1 in its own row.
  DoubleDoubleMatrix relations;
  Indices kept;
  Indices aliased;
};

// Cholesky on columns `first` to `end` of a Gram matrix. The basis has `end` rows.
Basis compute_basis(const DoubleDoubleMatrix& gram, std::size_t first, std::size_t end,
                    const Workers& workers,
                    const DoubleDoubleMatrix& rounding = DoubleDoubleMatrix(0, 0));

}  // namespace leastsq
