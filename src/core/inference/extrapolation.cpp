#include "core/inference/extrapolation.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace leastsq {
namespace {

constexpr std::size_t kBlockRows = 64;

// The maximum distance from `middle` in a block, in lanes that a compiler can vectorise.
template <class Number>
double compute_max_distance(const Number* values, double middle) {
  std::array<double, 4> lanes{};
  for (std::size_t i = 0; i < kBlockRows; i += lanes.size()) {
    for (std::size_t k = 0; k < lanes.size(); ++k) {
      lanes[k] = std::max(lanes[k], std::abs(values[i + k] - middle));
    }
  }
  return *std::max_element(lanes.begin(), lanes.end());
}

template <class Number>
OutOfRange scan_column(const Number* values, const BoundedColumn& range, const double* fit,
                       std::size_t rows) {
  const double width = range.max - range.min;
  const double tolerance = 1e-9 * width + 1e-15 * std::abs(range.max);
  OutOfRange result;
  for (std::size_t i = 0; i < rows; ++i) {
    if (i % kBlockRows == 0 && i + kBlockRows <= rows &&
        compute_max_distance(values + i, range.min + width / 2) < width / 2) {
      i += kBlockRows - 1;
      continue;
    }
    const double excess = std::max(range.min - values[i], values[i] - range.max);
    if (!(excess > tolerance) || std::isnan(fit[i])) continue;
    if (std::is_integral_v<Number> && values[i] == kMissingInteger) continue;
    result.rows.push_back(i);
    if (excess / width > result.distance) {
      result.distance = excess / width;
      result.farthest = i;
    }
  }
  return result;
}

}  // namespace

std::vector<OutOfRange> find_out_of_range(const std::vector<BoundedColumn>& columns,
                                          const double* fit, std::size_t rows,
                                          const Workers& workers) {
  std::vector<OutOfRange> result(columns.size());
  const Workers pool{rows < 50'000 ? 1 : workers.threads, workers.poll};
  pool.run(columns.size(), [&](std::size_t, std::size_t j) {
    const ColumnView values = columns[j].values;
    result[j] = values.real != nullptr ? scan_column(values.real, columns[j], fit, rows)
                                       : scan_column(values.integer, columns[j], fit, rows);
  });
  return result;
}

}  // namespace leastsq
