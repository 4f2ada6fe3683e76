#include "core/numeric/bases.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "core/numeric/kernels.h"

namespace leastsq {
namespace {

using Table = std::vector<std::vector<double>>;

// The four cubic B-splines that are not 0 at x, which lies between the middle two of six knots.
std::array<double, 4> evaluate_de_boor(const double* knot, double x) {
  std::array<double, 4> b{1};
#pragma GCC unroll 3
  for (std::size_t degree = 1; degree <= 3; ++degree) {
    double carried = 0;
#pragma GCC unroll 3
    for (std::size_t r = 0; r < degree; ++r) {
      const double ratio = b[r] / (knot[3 + r] - knot[3 + r - degree]);
      b[r] = carried + (knot[3 + r] - x) * ratio;
      carried = (x - knot[3 + r - degree]) * ratio;
    }
    b[degree] = carried;
  }
  return b;
}

// Each column of the basis, as multiples of all the B-splines. ns() takes the last columns of Q in
// Householder's QR of the second derivatives at the ends, and the signs here are LINPACK's.
Table compute_spline_combinations(const std::vector<double>& knots, bool natural) {
  const std::size_t count = knots.size() - 2;
  Table combinations(count - 1, std::vector<double>(count));
  for (std::size_t j = 1; j < count; ++j) combinations[j - 1][j] = 1;
  if (!natural) return combinations;
  const double left = (knots[3] - knots[0]) / (knots[4] - knots[0]);
  const double right = (knots.back() - knots[count - 2]) / (knots.back() - knots[count - 3]);
  Table second_derivatives(2, std::vector<double>(count));
  second_derivatives[0][1] = -1 - left;
  second_derivatives[0][2] = left;
  second_derivatives[1][count - 3] = right;
  second_derivatives[1][count - 2] = -1 - right;
  second_derivatives[1][count - 1] = 1;
  const auto dot = [](const std::vector<double>& a, const std::vector<double>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  };
  const auto reflect = [&](const std::vector<double>& u, std::vector<double>& v) {
    const double step = 2 * dot(u, v) / dot(u, u);
    for (std::size_t k = 0; k < count; ++k) v[k] -= step * u[k];
  };
  for (std::size_t end = 0; end < 2; ++end) {
    std::vector<double>& u = second_derivatives[end];
    if (end == 1) reflect(second_derivatives[0], u);
    u[end] = 0;
    u[end + 1] += (u[end + 1] < 0 ? -1 : 1) * std::sqrt(dot(u, u));
  }
  combinations.erase(combinations.begin(), combinations.begin() + 2);
  for (std::vector<double>& column : combinations) {
    reflect(second_derivatives[1], column);
    reflect(second_derivatives[0], column);
  }
  return combinations;
}

}  // namespace

Recurrence compute_orthogonal_polynomials(const double* x, std::size_t rows, std::size_t degree,
                                          double* out) {
  const std::vector<double> ones(rows, 1.0);
  const auto column = [&](std::size_t k) { return k == 0 ? ones.data() : out + (k - 1) * rows; };
  Recurrence recurrence{{}, {static_cast<double>(rows)}};
  for (std::size_t k = 0; k < degree; ++k) {
    const double* last = column(k);
    const double* before = column(k > 0 ? k - 1 : 0);
    double* next = out + k * rows;
    // About the mean, so that a large mean causes no cancellation.
    const double origin = k > 0 ? recurrence.centres[0] : 0;
    for (std::size_t i = 0; i < rows; ++i) next[i] = (x[i] - origin) * last[i];
    const double step = kernels().dot({next}, {last}, rows).hi / recurrence.squares[k];
    const double ratio = k > 0 ? recurrence.squares[k] / recurrence.squares[k - 1] : 0;
    for (std::size_t i = 0; i < rows; ++i) next[i] -= step * last[i] + ratio * before[i];
    recurrence.centres.push_back(origin + step);
    recurrence.squares.push_back(kernels().dot({next}, {next}, rows).hi);
  }
  for (std::size_t k = 0; k < degree; ++k) {
    const double factor = 1 / std::sqrt(recurrence.squares[k + 1]);
    for (std::size_t i = 0; i < rows; ++i) out[i + k * rows] *= factor;
  }
  return recurrence;
}

std::vector<double> compute_quantile_breaks(const double* x, std::size_t rows, std::size_t inner) {
  std::vector<double> values(x, x + rows);
  std::vector<double> breaks(inner + 2);
  // Each selection halves both the remaining breaks and the range of values that contains them.
  const auto select = [&](auto& self, std::size_t first, std::size_t last, double* begin,
                          double* end) -> void {
    if (first == last) return;
    const std::size_t k = (first + last) / 2;
    const double position = static_cast<double>((rows - 1) * k) / static_cast<double>(inner + 1);
    double* quantile = values.data() + static_cast<std::size_t>(position);
    if (begin <= quantile && quantile < end)
      std::nth_element(begin, quantile, end);  // Else it is selected.
    const double low = *quantile;
    const double fraction = position - std::floor(position);
    const double high = fraction > 0 ? *std::min_element(quantile + 1, values.data() + rows) : low;
    breaks[k] = high == low ? low : (1 - fraction) * low + fraction * high;
    self(self, first, k, begin, quantile);
    self(self, k + 1, last, quantile + 1, end);
  };
  select(select, 1, inner + 1, values.data(), values.data() + rows);
  const auto [min_value, max_value] = std::minmax_element(x, x + rows);
  breaks.front() = *min_value;
  breaks.back() = *max_value;
  return breaks;
}

void compute_cubic_splines(const std::vector<double>& breaks, bool natural, const double* x,
                           std::size_t rows, double* out, const Workers& workers) {
  constexpr std::size_t kRowsPerTask = 16'384;
  std::vector<double> knots = breaks;
  knots.insert(knots.begin(), 2, breaks.front());
  knots.insert(knots.end(), 2, breaks.back());
  const Table combinations = compute_spline_combinations(knots, natural);
  workers.run((rows + kRowsPerTask - 1) / kRowsPerTask, [&](std::size_t, std::size_t task) {
    for (std::size_t i = task * kRowsPerTask; i < std::min(rows, (task + 1) * kRowsPerTask); ++i) {
      const double value = x[i];
      const std::size_t first = std::count_if(breaks.begin() + 1, breaks.end() - 1,
                                              [value](double knot) { return knot <= value; });
      const std::array<double, 4> b = evaluate_de_boor(knots.data() + first, value);
      for (std::size_t j = 0; j < combinations.size(); ++j) {
        out[i + j * rows] =
            std::inner_product(b.begin(), b.end(), combinations[j].data() + first, 0.0);
      }
    }
  });
}

}  // namespace leastsq
