// A few doubles as 128-bit vectors, which every supported processor has. They serve loops that
// gather and scatter short rows, where wider vectors gain little.
#pragma once

#include <cstddef>
#include <cstring>
#include <type_traits>

#include "core/numeric/double_double.h"

namespace leastsq {

using Pair = double __attribute__((vector_size(16)));

// out += x.
LEASTSQ_INLINE void add_row(double* out, const double* x, std::size_t length) {
  std::size_t j = 0;
  for (; j + 2 <= length; j += 2) {
    Pair sum;
    Pair term;
    std::memcpy(&sum, out + j, sizeof sum);
    std::memcpy(&term, x + j, sizeof term);
    sum += term;
    std::memcpy(out + j, &sum, sizeof sum);
  }
  if (j < length) out[j] += x[j];
}

// Requests the cache lines of both ends of a row. The hardware fetches those of a longer one.
LEASTSQ_INLINE void prefetch_row(const double* row, std::size_t length) {
  __builtin_prefetch(row);
  __builtin_prefetch(row + length - 1);
}

// Calls function(count), with a compile-time constant for 1 to 3, so that its loops unroll.
template <class Function>
void dispatch_count(std::size_t count, Function function) {
  switch (count) {
    case 1:
      return function(std::integral_constant<std::size_t, 1>{});
    case 2:
      return function(std::integral_constant<std::size_t, 2>{});
    case 3:
      return function(std::integral_constant<std::size_t, 3>{});
    default:
      return function(count);
  }
}

// 2 * N doubles with elementwise arithmetic.
template <int N>
struct Pairs {
  Pair pairs[N] = {};

  // Lanes from `count` on are 0.
  static Pairs load(const double* values, std::size_t count) {
    Pairs result;
    std::memcpy(result.pairs, values, count * sizeof(double));
    return result;
  }
  void store(double* out, std::size_t count) const {
    std::memcpy(out, pairs, count * sizeof(double));
  }
  double get(std::size_t lane) const { return pairs[lane / 2][lane % 2]; }
  void set(std::size_t lane, double value) { pairs[lane / 2][lane % 2] = value; }

  template <class Function>
  LEASTSQ_INLINE static Pairs generate(Function function) {
    Pairs result;
    _Pragma("GCC unroll 4") for (int k = 0; k < N; ++k) result.pairs[k] = function(k);
    return result;
  }
  LEASTSQ_INLINE Pairs operator+(const Pairs& x) const {
    return generate([&](int k) { return pairs[k] + x.pairs[k]; });
  }
  LEASTSQ_INLINE Pairs operator-(const Pairs& x) const {
    return generate([&](int k) { return pairs[k] - x.pairs[k]; });
  }
  LEASTSQ_INLINE Pairs operator*(const Pairs& x) const {
    return generate([&](int k) { return pairs[k] * x.pairs[k]; });
  }
  LEASTSQ_INLINE Pairs operator*(double x) const {
    return generate([&](int k) { return pairs[k] * x; });
  }
  LEASTSQ_INLINE void operator+=(const Pairs& x) {
    _Pragma("GCC unroll 4") for (int k = 0; k < N; ++k) pairs[k] += x.pairs[k];
  }
};

}  // namespace leastsq
