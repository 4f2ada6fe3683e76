// Sparse symmetric matrices, and their LDL' factorization in envelope (skyline) storage.
#pragma once

#include <cstdint>
#include <vector>

#include "core/numeric/workers.h"

namespace leastsq {

// Compressed rows, whose entries need not be sorted.
struct SparseRows {
  std::vector<std::size_t> starts{0};
  std::vector<std::uint32_t> columns;
  std::vector<double> values;

  std::size_t count_rows() const { return starts.size() - 1; }
  std::size_t count_entries(std::size_t row) const { return starts[row + 1] - starts[row]; }
  SparseRows transpose(std::size_t column_count) const;
};

// The rows are in reverse Cuthill-McKee order, with those of high degree last. Chains, rings and
// other graphs on which iterative solvers are slow then have a narrow envelope.
class Envelope {
 public:
  // Orders a matrix that has both triangles.
  explicit Envelope(const SparseRows& matrix);

  // The multiplications that factor() takes, and the entries that it stores.
  double cost = 0;
  std::size_t count_entries() const { return starts_.back(); }

  // For a positive semidefinite `matrix`. A pivot of at most its row's `min_pivots` is null, and
  // its unknown is 0 in every solution, which gives a generalized inverse.
  void factor(const SparseRows& matrix, const std::vector<double>& min_pivots,
              const Workers& workers);

  // `Value` is a double, or several that are solved at once.
  template <class Value>
  void solve(const std::vector<Value>& right_side, std::vector<Value>& out) const {
    std::vector<Value> x(order_.size());
    for (std::size_t i = 0; i < x.size(); ++i) {
      const double* row = get_row(i);
      Value sum{};
      for (std::size_t j = get_first(i); j < i; ++j) sum += x[j] * *row++;
      x[i] = right_side[order_[i]] - sum;
    }
    for (std::size_t i = 0; i < x.size(); ++i) x[i] = x[i] * values_[starts_[i + 1] - 1];
    for (std::size_t i = x.size(); i-- > 0;) {
      const double* row = get_row(i);
      const Value negated = x[i] * -1.0;
      for (std::size_t j = get_first(i); j < i; ++j) x[j] += negated * *row++;
      out[order_[i]] = x[i];
    }
  }

  // Replaces the factor by the entries of the generalized inverse within the envelope, by
  // Takahashi's recurrence. They include the position of every entry of the matrix.
  void invert(const Workers& workers);
  double get_inverse(std::size_t row, std::size_t column) const;

 private:
  // Row i has the columns from get_first(i) to i. Its last entry is 1 over the pivot.
  std::size_t get_first(std::size_t i) const { return i + 1 - (starts_[i + 1] - starts_[i]); }
  const double* get_row(std::size_t i) const { return values_.data() + starts_[i]; }
  std::size_t get_index(std::size_t i, std::size_t j) const { return starts_[i + 1] - 1 - (i - j); }

  std::vector<std::uint32_t> order_;
  std::vector<std::uint32_t> positions_;
  std::vector<std::size_t> starts_{0};
  std::vector<double> values_;
};

}  // namespace leastsq
