// Double-double arithmetic: a value is the unevaluated sum of two doubles, with 32 digits.
#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#define LEASTSQ_INLINE __attribute__((always_inline)) inline

namespace leastsq {

// Whether the baseline instruction set has a fused multiply-add. Where it has, compilers fuse
// a * b + c at will, so exact products must go through fma; where not, splitting is safe.
#if defined(__FP_FAST_FMA) || defined(__FMA__) || defined(__aarch64__)
constexpr bool kBaselineFuses = true;
#else
constexpr bool kBaselineFuses = false;
#endif

// Knuth's exact sum, a + b = sum + error, for doubles or vectors of them.
template <class V>
LEASTSQ_INLINE void exact_sum(const V& a, const V& b, V& sum, V& error) {
  const V rounded = a + b;
  const V from_b = rounded - a;
  error = (a - (rounded - from_b)) + (b - from_b);
  sum = rounded;
}

// Dekker's exact product, a * b = product + error, for processors without fma.
template <class V>
LEASTSQ_INLINE void split_product(const V& a, const V& b, V& product, V& error) {
  constexpr double kSplitter = 134217729.0;  // 2^27 + 1
  const V a_big = a * kSplitter;
  const V b_big = b * kSplitter;
  const V a_hi = a_big - (a_big - a);
  const V b_hi = b_big - (b_big - b);
  const V a_lo = a - a_hi;
  const V b_lo = b - b_hi;
  product = a * b;
  error = ((a_hi * b_hi - product) + a_hi * b_lo + a_lo * b_hi) + a_lo * b_lo;
}

struct DoubleDouble {
  double hi;
  double lo;
  constexpr DoubleDouble(double hi = 0, double lo = 0) : hi(hi), lo(lo) {}  // NOLINT: a number type
};

inline DoubleDouble exact_sum(double a, double b) {
  DoubleDouble result;
  exact_sum(a, b, result.hi, result.lo);
  return result;
}

inline DoubleDouble operator-(DoubleDouble a) { return {-a.hi, -a.lo}; }

inline DoubleDouble operator+(DoubleDouble a, DoubleDouble b) {
  const DoubleDouble sum = exact_sum(a.hi, b.hi);
  return exact_sum(sum.hi, sum.lo + (a.lo + b.lo));
}

inline DoubleDouble operator-(DoubleDouble a, DoubleDouble b) { return a + -b; }

inline DoubleDouble operator*(DoubleDouble a, DoubleDouble b) {
  DoubleDouble product;
  if constexpr (kBaselineFuses) {
    product.hi = std::fma(a.hi, b.hi, 0.0);
    product.lo = std::fma(a.hi, b.hi, -product.hi);
  } else {
    split_product(a.hi, b.hi, product.hi, product.lo);
  }
  return exact_sum(product.hi, product.lo + (a.hi * b.lo + a.lo * b.hi));
}

inline DoubleDouble operator/(DoubleDouble a, DoubleDouble b) {
  const double first = a.hi / b.hi;
  return exact_sum(first, (a - b * first).hi / b.hi);
}

inline DoubleDouble square_root(DoubleDouble a) {
  const double first = std::sqrt(a.hi);
  return exact_sum(first, (a - DoubleDouble(first) * first).hi / (2 * first));
}

// A run of double-doubles in two arrays, to read. `lo` is null where the values are plain doubles.
struct Span {
  const double* hi = nullptr;
  const double* lo = nullptr;
  DoubleDouble operator[](std::size_t i) const { return {hi[i], lo != nullptr ? lo[i] : 0}; }
};

// A run of double-doubles to write.
struct Target {
  double* hi;
  double* lo;
  operator Span() const { return {hi, lo}; }  // NOLINT: as a pointer converts to const
  Target operator+(std::size_t offset) const { return {hi + offset, lo + offset}; }
  DoubleDouble operator[](std::size_t i) const { return {hi[i], lo[i]}; }
  void set(std::size_t i, DoubleDouble value) const {
    hi[i] = value.hi;
    lo[i] = value.lo;
  }
};

// Column-major; all the high parts come first, so they are also the matrix rounded to doubles.
struct DoubleDoubleMatrix {
  std::size_t rows;
  std::size_t columns;
  std::vector<double> values;

  explicit DoubleDoubleMatrix(std::size_t rows = 0, std::size_t columns = 1)
      : rows(rows), columns(columns), values(2 * rows * columns) {}
  Span column(std::size_t j = 0) const {
    return {values.data() + j * rows, values.data() + (columns + j) * rows};
  }
  Target column(std::size_t j = 0) {
    return {values.data() + j * rows, values.data() + (columns + j) * rows};
  }
  DoubleDouble operator()(std::size_t i, std::size_t j = 0) const { return column(j)[i]; }
  void set(std::size_t i, std::size_t j, DoubleDouble value) { column(j).set(i, value); }
  std::vector<double> get_high_parts() const { return {column().hi, column().lo}; }
};

}  // namespace leastsq
