#include "core/numeric/double_double_algebra.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "core/numeric/kernels.h"

namespace leastsq {

Indices make_index_range(std::size_t from, std::size_t end) {
  Indices result(end - from);
  std::iota(result.begin(), result.end(), from);
  return result;
}

DoubleDoubleMatrix product(const DoubleDoubleMatrix& a, const DoubleDoubleMatrix& b) {
  DoubleDoubleMatrix result(a.rows, b.columns);
  for (std::size_t j = 0; j < b.columns; ++j) {
    for (std::size_t k = 0; k < std::min(a.columns, b.rows); ++k) {
      if (b(k, j).hi != 0) kernels().add_scaled(result.column(j), b(k, j), a.column(k), a.rows);
    }
  }
  return result;
}

DoubleDoubleMatrix transposed_product(const DoubleDoubleMatrix& a, const DoubleDoubleMatrix& b) {
  DoubleDoubleMatrix result(a.columns, b.columns);
  for (std::size_t j = 0; j < b.columns; ++j) {
    // Triangular and selecting matrices are mostly zeros at the ends of their columns.
    const Span x = b.column(j);
    std::size_t from = 0;
    std::size_t end = std::min(a.rows, b.rows);
    while (end > 0 && x.hi[end - 1] == 0) --end;
    while (from < end && x.hi[from] == 0) ++from;
    for (std::size_t i = 0; i < a.columns; ++i) {
      const Span y = a.column(i);
      result.set(i, j,
                 kernels().dot({y.hi + from, y.lo + from}, {x.hi + from, x.lo + from}, end - from));
    }
  }
  return result;
}

DoubleDoubleMatrix submatrix(const DoubleDoubleMatrix& a, const Indices& rows,
                             const Indices& columns) {
  DoubleDoubleMatrix result(rows.size(), columns.size());
  for (std::size_t j = 0; j < columns.size(); ++j) {
    for (std::size_t i = 0; i < rows.size(); ++i) result.set(i, j, a(rows[i], columns[j]));
  }
  return result;
}

DoubleDoubleMatrix to_double_double(const double* values, std::size_t rows, std::size_t columns) {
  DoubleDoubleMatrix result(rows, columns);
  std::copy_n(values, rows * columns, result.values.begin());
  return result;
}

void add_to(DoubleDoubleMatrix& a, const DoubleDoubleMatrix& b, DoubleDouble factor) {
  kernels().add_scaled(a.column(), factor, b.column(), a.rows * a.columns);
}

void add_and_reset(DoubleDoubleMatrix& total, DoubleDoubleMatrix& part) {
  add_to(total, part);
  std::fill(part.values.begin(), part.values.end(), 0.0);
}

DoubleDouble sum_of_squares(const DoubleDoubleMatrix& a) {
  return kernels().dot(a.column(), a.column(), a.rows * a.columns);
}

double compute_relation_size(const DoubleDoubleMatrix& gram, Span relation, std::size_t length) {
  double size = 0;
  for (std::size_t k = 0; k < length; ++k) {
    size += std::abs(relation.hi[k]) * std::sqrt(std::abs(gram(k, k).hi));
  }
  return size;
}

double compute_norm(const DoubleDoubleMatrix& gram, Span relation, std::size_t length) {
  DoubleDouble square = 0;
  for (std::size_t k = 0; k < length; ++k) {
    if (relation.hi[k] == 0) continue;
    square = square + relation[k] * kernels().dot(gram.column(k), relation, length);
  }
  return std::sqrt(std::abs(square.hi));
}

bool is_near_relation(const DoubleDoubleMatrix& gram, Span relation, double residual) {
  double centered_size = 0;
  for (std::size_t k = 1; k + 1 < gram.rows; ++k) {
    if (relation.hi[k] == 0) continue;
    const DoubleDouble square = gram(k, k) - gram(0, k) / gram(0, 0) * gram(0, k);
    centered_size += std::abs(relation.hi[k]) * std::sqrt(std::abs(square.hi));
  }
  return residual <= kNearTolerance * std::max(compute_relation_size(gram, relation, gram.rows - 1),
                                               100 * centered_size);
}

// The errors along one path are summed with their signs, so they cancel among its powers. Those
// along several paths from one input, as in x and log(x), may cancel too, and their signs are
// unknown. So an input counts only if one path is far larger than the others.
double bound_rounding(const DoubleDoubleMatrix& gram, const DoubleDoubleMatrix& rounding,
                      Span relation) {
  std::map<double, std::pair<double, double>> norms;  // By input: the largest, and their total.
  DoubleDoubleMatrix change(gram.rows - 1);
  for (std::size_t path = 0; path < rounding.columns; ++path) {
    for (std::size_t k = 1; k < change.rows; ++k) change.set(k, 0, relation[k] * rounding(k, path));
    const double norm = compute_norm(gram, change.column(), change.rows);
    auto& [largest, total] = norms[rounding(0, path).hi];
    largest = std::max(largest, norm);
    total += norm;
  }
  double bound = 0;
  for (const auto& entry : norms) {
    const auto [largest, total] = entry.second;
    bound += std::max(0.0, largest - 100 * (total - largest));
  }
  return bound;
}

Basis compute_basis(const DoubleDoubleMatrix& gram, std::size_t first, std::size_t end,
                    const Workers& workers, const DoubleDoubleMatrix& rounding) {
  const Kernels& kernel = kernels();
  Basis basis;
  DoubleDoubleMatrix factor(end,
                            end);  // R, packed to the kept columns, with 1 / r_kk on its diagonal.
  // Column j: its relation, or if it is kept its column of T.
  DoubleDoubleMatrix relations(end, end);
  DoubleDoubleMatrix work(end);
  for (std::size_t j = first; j < end; ++j) {
    const std::size_t rank = basis.kept.size();
    // Solve R' r = X' x_j, then R c = r for the coefficients of x_j on the kept columns.
    const Target r = factor.column(rank);
    for (std::size_t k = 0; k < rank; ++k) {
      r.set(k, (gram(basis.kept[k], j) - kernel.dot(factor.column(k), r, k)) * factor(k, k));
      work.set(k, 0, r[k]);
    }
    const Target relation = relations.column(j);
    relation.set(j, 1);
    for (std::size_t k = rank; k-- > 0;) {
      const DoubleDouble minus_c = -(work(k) * factor(k, k));
      relation.set(basis.kept[k], minus_c);
      kernel.add_scaled(work.column(), minus_c, factor.column(k), k);
    }
    const DoubleDouble pivot = gram(j, j) - kernel.dot(r, r, rank);
    const double residual = pivot.hi > 0 ? std::sqrt(pivot.hi) : 0;
    const double size = compute_relation_size(gram, relation, end);
    const bool is_near = j + 1 < rounding.rows && is_near_relation(gram, relation, residual);
    if (residual > kAliasTolerance * size &&
        !(is_near && residual <= bound_rounding(gram, rounding, relation))) {
      r.set(rank, 1 / square_root(pivot));
      for (std::size_t k = 0; k <= j; ++k) relation.set(k, relation[k] * r[rank]);
      basis.kept.push_back(j);
    } else {
      basis.aliased.push_back(j);
    }
    if (j % 32 == 31) workers.poll(std::pow(static_cast<double>(j) / static_cast<double>(end), 3));
  }
  basis.whitener = submatrix(relations, make_index_range(0, end), basis.kept);
  basis.relations = submatrix(relations, make_index_range(0, end), basis.aliased);
  return basis;
}

}  // namespace leastsq
