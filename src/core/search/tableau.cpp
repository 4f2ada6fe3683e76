#include "core/search/tableau.h"

#include <algorithm>
#include <cmath>

#include "core/numeric/kernels.h"

namespace leastsq::search {
namespace {

// Takes the outer product of `pivot`, times `inverse`, from the first rows of a triangle.
void subtract_outer(Target triangle, std::size_t rows, Span pivot, DoubleDouble inverse) {
  for (std::size_t i = 0; i < rows; ++i) {
    kernels().add_scaled(triangle + get_row_start(i), -(pivot[i] * inverse), pivot, i + 1);
  }
}

void swap_part(double* triangle, std::size_t last, std::size_t low, std::size_t high) {
  double* low_row = triangle + get_row_start(low);
  double* high_row = triangle + get_row_start(high);
  std::swap_ranges(low_row, low_row + low, high_row);
  for (std::size_t i = low + 1; i < high; ++i)
    std::swap(triangle[get_row_start(i) + low], high_row[i]);
  std::swap(low_row[low], high_row[high]);
  for (std::size_t i = high + 1; i <= last; ++i) {
    std::swap(triangle[get_row_start(i) + low], triangle[get_row_start(i) + high]);
  }
}

}  // namespace

// Both are exact, to double-double, for one set of residuals. So however ill conditioned the
// largest model is, a model within it is as accurate as by orthogonal steps.
Tableaus::Tableaus(const Projection& model, double min_rss)
    : term_of(model.columns()), smallest(get_row_start(model.columns())) {
  const std::size_t order = model.columns();
  const auto residual = [&](std::size_t i) {
    return Span{model.residual((i + order - 1) % order)};
  };
  for (std::size_t i = 0; i < order; ++i) {
    if (i > 0) term_of[i] = model.get_column_term(i - 1);
    for (std::size_t j = 0; j <= i; ++j) {
      smallest.set(get_row_start(i) + j, 0,
                   kernels().dot(residual(i), residual(j), model.count_residual_rows()));
    }
  }
  // Sweeps each column of the negated products.
  largest = smallest;
  for (double& value : largest.values) value = -value;
  DoubleDoubleMatrix pivot(order);
  for (std::size_t k = 1; k < order; ++k) {
    const auto get_index = [k](std::size_t i) {
      return get_row_start(std::max(i, k)) + std::min(i, k);
    };
    for (std::size_t i = 0; i < order; ++i) pivot.set(i, 0, largest(get_index(i)));
    const DoubleDouble inverse = 1 / pivot(k);
    subtract_outer(largest.column(), order, pivot.column(), inverse);
    for (std::size_t i = 0; i < order; ++i) largest.set(get_index(i), 0, -(pivot(i) * inverse));
    largest.set(get_index(k), 0, -inverse);
  }
  largest.set(0, 0, -min_rss);
}

Inflation find_max_inflation(const double* smallest, const double* largest, std::size_t columns) {
  const double rss = -largest[0];
  Inflation worst{1, 0};
  for (std::size_t i = 1; i <= columns; ++i) {
    const double* row = largest + get_row_start(i);
    const double factor =
        smallest[get_row_start(i) + i] * (std::abs(row[i]) * rss + row[0] * row[0]);
    if (factor > worst.factor) worst = {i, factor};
  }
  worst.factor = rss > 0 ? worst.factor / rss : HUGE_VAL;
  return worst;
}

void eliminate(Span input, std::size_t last, Target target) {
  const std::size_t size = get_row_start(last);
  if (input.lo != nullptr) {
    for (std::size_t i = 0; i < size; ++i) target.set(i, input[i]);
    subtract_outer(target, last, {input.hi + size, input.lo + size}, 1 / input[size + last]);
    return;
  }
  const double* pivot = input.hi + size;
  for (std::size_t i = 0; i < last; ++i) {
    const double multiple = pivot[i] / pivot[last];
    for (std::size_t j = 0; j <= i; ++j) *target.hi++ = *input.hi++ - multiple * pivot[j];
  }
}

void swap_symmetric(Target triangle, std::size_t last, std::size_t low, std::size_t high) {
  swap_part(triangle.hi, last, low, high);
  if (triangle.lo != nullptr) swap_part(triangle.lo, last, low, high);
}

bool can_reach_threshold(const double* smallest, std::size_t columns, bool two,
                         double rss_threshold) {
  for (std::size_t i = 1; i <= columns; ++i) {
    const double* row = smallest + get_row_start(i);
    const double inverse = 1 / row[i];
    const double excess = smallest[0] - row[0] * row[0] * inverse - rss_threshold;
    if (excess < 0) return true;
    for (std::size_t j = 1; two && j < i; ++j) {
      const double* other = smallest + get_row_start(j);
      const double multiple = row[j] * inverse;
      const double product = other[0] - multiple * row[0];
      if (product * product > excess * (other[j] - multiple * row[j])) return true;
    }
  }
  return false;
}

}  // namespace leastsq::search
