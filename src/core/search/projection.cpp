#include "core/search/projection.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/numeric/double_double_algebra.h"

namespace leastsq::search {
namespace {

constexpr std::size_t kResponse = std::numeric_limits<std::size_t>::max();

double dot(const double* left, const double* right, std::size_t count) {
  return std::transform_reduce(left, left + count, right, 0.0);
}

void subtract(double* target, double multiple, const double* x, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) target[i] -= multiple * x[i];
}

}  // namespace

std::vector<Terms> Candidates::list_dependents() const {
  std::vector<Terms> result(terms());
  for (std::size_t term = 0; term < terms(); ++term) {
    for (const std::size_t margin : margins[term]) result[margin].push_back(term);
  }
  return result;
}

Projection::Projection(const Candidates& candidates)
    : rows_(candidates.coordinates.size() / (candidates.term_of.size() + 1)),
      values_(candidates.coordinates) {
  for (std::size_t j = 0; j <= candidates.term_of.size(); ++j) {
    // A power of two keeps the squares in range and rounds nothing.
    double* column = &values_[j * rows_];
    double largest = 0;
    for (std::size_t i = 0; i < rows_; ++i) largest = std::max(largest, std::abs(column[i]));
    const int exponent = largest > 0 ? std::ilogb(largest) : 0;
    for (std::size_t i = 0; i < rows_; ++i) column[i] = std::ldexp(column[i], -exponent);
    columns_.push_back({j < candidates.term_of.size() ? candidates.term_of[j] : kResponse,
                        kAliasTolerance * std::sqrt(dot(column, column, rows_)) +
                            std::ldexp(candidates.errors[j], -exponent)});
  }
  add(0);
  for (const std::size_t term : candidates.kept) add(term);
  Terms others;
  for (std::size_t term = 1; term < candidates.terms(); ++term) {
    if (std::count(candidates.kept.begin(), candidates.kept.end(), term) == 0) {
      others.push_back(term);
    }
  }
  *this = select_terms(others);
}

Projection Projection::select_terms(const Terms& terms) const {
  Projection result;
  result.rows_ = rows_;
  result.pivot_tolerances_ = pivot_tolerances_;
  const auto copy = [&](std::size_t term) {
    for (std::size_t j = 0; j < columns(); ++j) {
      if (get_column_term(j) != term) continue;
      result.columns_.push_back(columns_[j]);
      result.values_.insert(result.values_.end(), values(j), values(j) + rows_);
    }
  };
  std::for_each(terms.begin(), terms.end(), copy);
  copy(kResponse);
  return result;
}

Projection::Gain Projection::add(std::size_t term) {
  const std::size_t response = columns() - 1;
  const bool exact = is_in_span(response);
  Gain gain;
  for (std::size_t j = 0; j < response; ++j) {
    if (get_column_term(j) != term) continue;
    columns_[j].added = true;
    columns_[j].aliased = is_in_span(j);
    if (is_aliased(j)) continue;
    pivot_on(j);
    const double effect = values(response)[rank() - 1] * values(j)[rank() - 1];
    ++gain.df;
    if (!exact) gain.sum_sq += effect * effect;
  }
  return gain;
}

double Projection::rss() const {
  const std::size_t response = columns() - 1;
  return is_in_span(response) ? 0 : compute_residual_product(response, response);
}

double Projection::compute_residual_product(std::size_t left, std::size_t right) const {
  return dot(residual(left), residual(right), count_residual_rows());
}

// As in the solver: the residual is within the rounding error of the terms of its relation.
bool Projection::is_in_span(std::size_t column) const {
  double tolerance = columns_[column].tolerance;
  for (std::size_t i = 0; i < rank(); ++i) {
    tolerance += std::abs(values(column)[i]) * pivot_tolerances_[i];
  }
  return std::sqrt(compute_residual_product(column, column)) <= tolerance;
}

void Projection::pivot_on(std::size_t column) {
  const std::size_t top = rank();
  double* pivot = &values_[column * rows_];
  const double diagonal =
      -std::copysign(std::sqrt(compute_residual_product(column, column)), pivot[top]);
  pivot[top] -= diagonal;
  const double reflector_scale = -1 / (diagonal * pivot[top]);
  for (std::size_t j = 0; j < columns(); ++j) {
    if (columns_[j].added) continue;
    double* other = &values_[j * rows_];
    subtract(other + top, reflector_scale * compute_residual_product(column, j), pivot + top,
             rows_ - top);
    other[top] /= diagonal;
    subtract(other, other[top], pivot, top);
  }
  pivot[top] = diagonal;
  pivot_tolerances_.push_back(columns_[column].tolerance);
}

}  // namespace leastsq::search
