#include "core/numeric/envelope.h"

#include <algorithm>
#include <numeric>

#include "core/numeric/kernels.h"

namespace leastsq {
namespace {

// A row with this many times the median number of entries is ordered last.
constexpr std::size_t kHubDegreeRatio = 8;

std::vector<std::uint32_t> order_by_breadth(const SparseRows& matrix) {
  std::vector<std::uint32_t> by_degree(matrix.count_rows());
  std::iota(by_degree.begin(), by_degree.end(), 0);
  std::stable_sort(by_degree.begin(), by_degree.end(), [&](std::uint32_t a, std::uint32_t b) {
    return matrix.count_entries(a) < matrix.count_entries(b);
  });
  const std::size_t max_degree =
      kHubDegreeRatio * (matrix.count_entries(by_degree[by_degree.size() / 2]) + 1);
  const auto is_hub = [&](std::size_t row) { return matrix.count_entries(row) > max_degree; };
  std::vector<bool> is_ordered(by_degree.size());
  std::vector<std::uint32_t> order;
  const auto enqueue = [&](std::uint32_t row) {
    if (is_ordered[row] || is_hub(row)) return;
    is_ordered[row] = true;
    order.push_back(row);
  };
  std::size_t next = 0;
  for (const std::uint32_t root : by_degree) {
    for (enqueue(root); next < order.size(); ++next) {
      const std::size_t row = order[next];
      for (std::size_t k = matrix.starts[row]; k < matrix.starts[row + 1]; ++k) {
        enqueue(matrix.columns[k]);
      }
    }
  }
  std::reverse(order.begin(), order.end());
  std::copy_if(by_degree.begin(), by_degree.end(), std::back_inserter(order), is_hub);
  return order;
}

}  // namespace

SparseRows SparseRows::transpose(std::size_t column_count) const {
  SparseRows result{std::vector<std::size_t>(column_count + 2),
                    std::vector<std::uint32_t>(columns.size()), std::vector<double>(values.size())};
  for (const std::uint32_t column : columns) ++result.starts[column + 2];
  std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());
  for (std::size_t row = 0; row < count_rows(); ++row) {
    for (std::size_t k = starts[row]; k < starts[row + 1]; ++k) {
      const std::size_t index = result.starts[columns[k] + 1]++;
      result.columns[index] = static_cast<std::uint32_t>(row);
      result.values[index] = values[k];
    }
  }
  result.starts.pop_back();
  return result;
}

Envelope::Envelope(const SparseRows& matrix)
    : order_(order_by_breadth(matrix)), positions_(order_.size()) {
  for (std::size_t i = 0; i < order_.size(); ++i) positions_[order_[i]] = i;
  std::vector<double> entering_rows(order_.size());
  for (std::size_t i = 0; i < order_.size(); ++i) {
    std::size_t first = i;
    for (std::size_t k = matrix.starts[order_[i]]; k < matrix.starts[order_[i] + 1]; ++k) {
      first = std::min<std::size_t>(first, positions_[matrix.columns[k]]);
    }
    starts_.push_back(starts_.back() + i - first + 1);
    ++entering_rows[first];
  }
  double column_length = 0;
  for (const double count : entering_rows) {
    column_length += count - 1;
    cost += column_length * column_length / 2;
  }
}

void Envelope::factor(const SparseRows& matrix, const std::vector<double>& min_pivots,
                      const Workers& workers) {
  values_.assign(count_entries(), 0.0);
  std::vector<double> products(order_.size());
  for (std::size_t i = 0; i < order_.size(); ++i) {
    for (std::size_t k = matrix.starts[order_[i]]; k < matrix.starts[order_[i] + 1]; ++k) {
      const std::size_t j = positions_[matrix.columns[k]];
      if (j <= i) values_[get_index(i, j)] = matrix.values[k];
    }
    for (std::size_t j = get_first(i); j < i; ++j) {
      const std::size_t first = std::max(get_first(i), get_first(j));
      values_[get_index(i, j)] -= kernels().times(products.data(), &values_[get_index(i, first)],
                                                  &values_[get_index(j, first)], false, j - first);
    }
    double pivot = values_[get_index(i, i)];
    for (std::size_t j = get_first(i); j < i; ++j) {
      double& entry = values_[get_index(i, j)];
      const double multiplier = entry * values_[get_index(j, j)];
      pivot -= entry * multiplier;
      entry = multiplier;
    }
    values_[get_index(i, i)] = pivot > min_pivots[order_[i]] ? 1 / pivot : 0;
    workers.poll(static_cast<double>(starts_[i]) / static_cast<double>(count_entries()));
  }
}

void Envelope::invert(const Workers& workers) {
  std::vector<std::uint32_t> rows;  // Those below the diagonal in column j, in descending order.
  std::vector<double> column;
  std::vector<double> product;
  for (std::size_t j = order_.size(); j-- > 0;) {
    const auto is_outside = [&](std::size_t i) { return get_first(i) > j; };
    rows.erase(std::remove_if(rows.begin(), rows.end(), is_outside), rows.end());
    column.clear();
    for (const std::size_t i : rows) column.push_back(values_[get_index(i, j)]);
    product.assign(rows.size(), 0.0);
    for (std::size_t a = 0; a < rows.size(); ++a) {
      const double* diagonal = &values_[get_index(rows[a], rows[a])];
      double sum = *diagonal * column[a];
      for (std::size_t b = a + 1; b < rows.size(); ++b) {
        const double entry = *(diagonal - (rows[a] - rows[b]));
        sum += entry * column[b];
        product[b] += entry * column[a];
      }
      product[a] += sum;
    }
    for (std::size_t a = 0; a < rows.size(); ++a) {
      values_[get_index(rows[a], j)] = -product[a];
      values_[get_index(j, j)] += column[a] * product[a];
    }
    rows.push_back(j);
    workers.poll(1 - static_cast<double>(j) / static_cast<double>(order_.size()));
  }
}

double Envelope::get_inverse(std::size_t row, std::size_t column) const {
  const auto [j, i] = std::minmax(positions_[row], positions_[column]);
  return values_[get_index(i, j)];
}

}  // namespace leastsq
