// The source of the kernels. kernels.cpp includes it once per width, inside a namespace that
// defines Vector, Words, kFuses, fused(), the target attribute KERNEL, and ScatterVector, which has
// at most 4 lanes. Each step is a template over V, which is Vector for the bulk of an array and
// double for its tail.

#include "core/numeric/kernels_lanes.h"

// Row i of x - shift.
template <class V>
STEP V load_shifted(Span x, double shift, std::size_t i) {
  const V value = load<V>(x.hi + i) - shift;
  return x.lo != nullptr ? value + load<V>(x.lo + i) : value;
}

template <class V>
STEP V subtract_step(double* out, Span x, double shift, std::size_t i) {
  const V value = load_shifted<V>(x, shift, i);
  store(out + i, value);
  return value;
}

KERNEL double subtract(double* out, Span x, double shift, std::size_t n) {
  if (x.lo == nullptr) {  // This loop is compiled without the test for low parts.
    SUM_OVER_ROWS(subtract_step, out, {x.hi}, shift);
  }
  SUM_OVER_ROWS(subtract_step, out, x, shift);
}

template <class V>
STEP V times_step(double* out, const double* a, const double* b, bool add, std::size_t i) {
  const V value = multiply_add(load<V>(a + i), load<V>(b + i), add ? load<V>(out + i) : V{});
  store(out + i, value);
  return value;
}

KERNEL double times(double* out, const double* a, const double* b, bool add, std::size_t n) {
  SUM_OVER_ROWS(times_step, out, a, b, add);
}

template <class V>
STEP V dot_shifted_step(Span a, double shift, const double* b, std::size_t i) {
  return load_shifted<V>(a, shift, i) * load<V>(b + i);
}

KERNEL double dot_shifted(Span a, double shift, const double* b, std::size_t n) {
  if (a.lo == nullptr) {
    SUM_OVER_ROWS(dot_shifted_step, {a.hi}, shift, b);
  }
  SUM_OVER_ROWS(dot_shifted_step, a, shift, b);
}

template <class V>
STEP void multiply_step(Target out, Span a, Span b, std::size_t i) {
  store(out, i, product(load<V>(a, i), load<V>(b, i)));
}

KERNEL void multiply(Target out, Span a, Span b, std::size_t n) {
  OVER_ROWS(multiply_step, out, a, b);
}

template <class V>
STEP void add_scaled_step(Target out, DoubleDouble factor, Span x, std::size_t i) {
  store(out, i, plus(load<V>(out, i), product(broadcast<V>(factor), load<V>(x, i))));
}

KERNEL void add_scaled(Target out, DoubleDouble factor, Span x, std::size_t n) {
  OVER_ROWS(add_scaled_step, out, factor, x);
}

template <class V, std::size_t kLeft>
STEP void gram_step(V (&sums)[3 * kLeft], const double* const (&a)[kLeft],
                    const double* const (&b)[3], std::size_t row) {
  const V right[3] = {load<V>(b[0] + row), load<V>(b[1] + row), load<V>(b[2] + row)};
  UNROLLED for (std::size_t i = 0; i < kLeft; ++i) {
    const V left = load<V>(a[i] + row);
    UNROLLED for (std::size_t j = 0; j < 3; ++j) {
      sums[i + j * kLeft] = multiply_add(left, right[j], sums[i + j * kLeft]);
    }
  }
}

// A block of kLeft by 3 sums. Past `a_count` or `b_count` columns it repeats the last column and
// stores nothing.
template <std::size_t kLeft>
STEP void gram_block(double* out, std::size_t stride, const double* const* a, std::size_t a_count,
                     const double* const* b, std::size_t b_count, std::size_t n,
                     const double* ahead) {
  const double* left[kLeft];
  UNROLLED for (std::size_t i = 0; i < kLeft; ++i) left[i] = a[std::min(i, a_count - 1)];
  const double* const right[3] = {b[0], b[b_count / 2], b[b_count - 1]};
  Vector bulk[3 * kLeft] = {};
  const std::size_t bulk_rows = n - n % kWidth;
  for (std::size_t row = 0; row != bulk_rows; row += kWidth) {
    prefetch(ahead, row);
    gram_step(bulk, left, right, row);
  }
  double sums[3 * kLeft];
  UNROLLED for (std::size_t k = 0; k < 3 * kLeft; ++k) sums[k] = lane_sum(bulk[k]);
  for (std::size_t row = bulk_rows; row < n; ++row) gram_step(sums, left, right, row);
  UNROLLED for (std::size_t k = 0; k < 3 * kLeft; ++k) {
    if (k % kLeft < a_count && k / kLeft < b_count) out[k % kLeft + k / kLeft * stride] += sums[k];
  }
}

KERNEL void gram(double* out, std::size_t stride, const Columns& a, const Columns& b, bool upper,
                 std::size_t n, const Columns& ahead) {
  constexpr std::size_t kPanel = 96;  // Columns of `a` that stay in the second-level cache.
  std::size_t block = 0;
  for (std::size_t panel = 0; panel < a.size(); panel += kPanel) {
    // From the last column, so that a partial block lies at the short end of a triangle.
    for (std::size_t b_end = b.size(); b_end > (upper ? panel : 0);) {
      const std::size_t a_end = std::min(panel + kPanel, upper ? b_end : a.size());
      const std::size_t b_count = std::min<std::size_t>(3, b_end);
      b_end -= b_count;
      for (std::size_t i = panel; i < a_end; ++block) {
        double* corner = out + i + b_end * stride;
        const double* next = block < ahead.size() ? ahead[block] : b[b_end];
        // Twelve sums fill 16 registers, so they leave none for an unfused product.
        if (kFuses && (a_end - i) % 4 == 0) {
          gram_block<4>(corner, stride, &a[i], 4, &b[b_end], b_count, n, next);
          i += 4;
        } else {
          gram_block<3>(corner, stride, &a[i], a_end - i, &b[b_end], b_count, n, next);
          i += 3;
        }
      }
    }
  }
}

template <class V, std::size_t kCount>
STEP void combine_three_step(double* out, std::size_t stride, const Columns& x,
                             const double* factors, std::size_t inputs, std::size_t row) {
  V sums[3 * kCount] = {};
  for (std::size_t k = 0; k < inputs; ++k) {
    UNROLLED for (std::size_t s = 0; s < 3 * kCount; ++s) {
      sums[s] = multiply_add(load<V>(x[k] + row + s / 3 * kLanes<V>),
                             broadcast<V>(factors[k + s % 3 * x.size()]), sums[s]);
    }
  }
  UNROLLED for (std::size_t s = 0; s < 3 * kCount; ++s) {
    store(out + s % 3 * stride + row + s / 3 * kLanes<V>, sums[s]);
  }
}

KERNEL void combine_three(double* out, std::size_t stride, const Columns& x, const double* factors,
                          std::size_t inputs, std::size_t n) {
  std::size_t row = 0;
  for (; row + kChains * kWidth <= n; row += kChains * kWidth) {
    combine_three_step<Vector, kChains>(out, stride, x, factors, inputs, row);
  }
  for (; row < n; ++row) combine_three_step<double, 1>(out, stride, x, factors, inputs, row);
}

// Adds the terms to `out`, or if `is_first` stores their sum.
template <class V, std::size_t kCount, bool kIsBounded>
STEP void combine_step(Target out, bool is_first, const Span* x, const DoubleDouble* factors,
                       std::size_t inputs, double bound, std::size_t row) {
  BasedSum<V> sums[kCount];
  UNROLLED for (std::size_t s = 0; s < kCount; ++s) {
    const std::size_t i = row + s * kLanes<V>;
    sums[s].base = kIsBounded ? broadcast<V>(bound)
                   : is_first ? V{}
                              : magnitude(load<V>(out.hi + i));
  }
  for (std::size_t k = 0; !kIsBounded && k < inputs; ++k) {
    UNROLLED for (std::size_t s = 0; s < kCount; ++s) {
      sums[s].measure(broadcast<V>(factors[k].hi), load<V>(x[k].hi + row + s * kLanes<V>));
    }
  }
  UNROLLED for (std::size_t s = 0; s < kCount; ++s) {
    sums[s].start();
    if (!is_first) sums[s].add(load<V>(out, row + s * kLanes<V>));
  }
  for (std::size_t k = 0; k < inputs; ++k) {
    const Lanes<V> factor = broadcast<V>(factors[k]);
    const Span column = x[k];
    UNROLLED for (std::size_t s = 0; s < kCount; ++s) {
      sums[s].add(factor, {load<V>(column.hi + row + s * kLanes<V>), V{}, false});
    }
    if (column.lo == nullptr) continue;
    UNROLLED for (std::size_t s = 0; s < kCount; ++s) {
      sums[s].lo = multiply_add(factor.hi, load<V>(column.lo + row + s * kLanes<V>), sums[s].lo);
    }
  }
  UNROLLED for (std::size_t s = 0; s < kCount; ++s) {
    store(out, row + s * kLanes<V>, sums[s].result());
  }
}

template <bool kIsBounded>
STEP void combine_groups(Target out, const Span* x, const DoubleDouble* factors, std::size_t inputs,
                         double bound, std::size_t n) {
  // Large columns start at the same offset in a page, so they compete for a cache set's 8 lines.
  constexpr std::size_t kGroup = 8;
  for (std::size_t k = 0; k == 0 || k < inputs; k += kGroup) {
    const std::size_t count = std::min(kGroup, inputs - k);
    std::size_t row = 0;
    for (; row + kChains * kWidth <= n; row += kChains * kWidth) {
      combine_step<Vector, kChains, kIsBounded>(out, k == 0, x + k, factors + k, count, bound, row);
    }
    for (; row < n; ++row) {
      combine_step<double, 1, kIsBounded>(out, k == 0, x + k, factors + k, count, bound, row);
    }
  }
}

KERNEL void combine(Target out, const Span* x, const DoubleDouble* factors, std::size_t inputs,
                    double bound, std::size_t n) {
  if (bound > 0) {
    combine_groups<true>(out, x, factors, inputs, bound, n);
  } else {
    combine_groups<false>(out, x, factors, inputs, bound, n);
  }
}

// `n` is a multiple of the chains' lanes.
STEP Lanes<Vector> dot_lanes(Span a, Span b, std::size_t n) {
  BasedSum<Vector> sums[kChains] = {};
  for (std::size_t row = 0; row < n; row += kChains * kWidth) {
    UNROLLED for (std::size_t s = 0; s < kChains; ++s) {
      sums[s].measure(load<Vector>(a.hi + row + s * kWidth), load<Vector>(b.hi + row + s * kWidth));
    }
  }
  UNROLLED for (BasedSum<Vector>& sum : sums) sum.start();
  for (std::size_t row = 0; row < n; row += kChains * kWidth) {
    UNROLLED for (std::size_t s = 0; s < kChains; ++s) {
      const std::size_t i = row + s * kWidth;
      if (s * kWidth % 8 == 0) prefetch(a.hi + n, i);
      sums[s].add(load<Vector>(a, i), load<Vector>(b, i));
    }
  }
  return plus(plus(sums[0].result(), sums[1].result()), plus(sums[2].result(), sums[3].result()));
}

KERNEL DoubleDouble dot(Span a, Span b, std::size_t n) {
  std::size_t row = n - n % (kChains * kWidth);
  // Each call is compiled without the tests that are constant for its arguments.
  const Lanes<Vector> bulk = a.lo != nullptr   ? dot_lanes(a, b, row)
                             : b.lo != nullptr ? dot_lanes({a.hi}, b, row)
                                               : dot_lanes({a.hi}, {b.hi}, row);
  Lanes<double> total{bulk.hi[0], bulk.lo[0], true};
  UNROLLED for (std::size_t lane = 1; lane < kWidth; ++lane) {
    total = plus(total, {bulk.hi[lane], bulk.lo[lane], true});
  }
  for (; row < n; ++row) total = plus(total, product(load<double>(a, row), load<double>(b, row)));
  return exact_sum(total.hi, total.lo);
}

template <class V>
STEP void split_step(double* residuals, double* fitted, const double* y, Span r, double unit,
                     std::size_t i) {
  const Lanes<V> residual = load<V>(r, i);
  store(residuals + i, residual.hi * unit);
  store(fitted + i, (load<V>(y + i) - residual.hi * unit) - residual.lo * unit);
}

KERNEL void split(double* residuals, double* fitted, const double* y, Span r, double unit,
                  std::size_t n) {
  OVER_ROWS(split_step, residuals, fitted, y, r, unit);
}

template <class V, std::size_t... kLane>
STEP V gather_hi(const Span* x, std::size_t i, std::index_sequence<kLane...> /*lanes*/) {
  return V{x[kLane].hi[i]...};
}

template <class V, std::size_t... kLane>
STEP V gather_lo(const Span* x, std::size_t i, std::index_sequence<kLane...> /*lanes*/) {
  return V{x[kLane][i].lo...};
}

// Here the lanes run across the inputs, since neighbouring rows may share a cell.
template <class V>
STEP void scatter_step(Target table, const std::uint32_t* cell, Span value, const Span* x,
                       std::size_t inputs, std::size_t n) {
  constexpr std::make_index_sequence<kLanes<V>> lanes;
  bool has_lo = false;
  for (std::size_t lane = 0; lane < kLanes<V>; ++lane) has_lo = has_lo || x[lane].lo != nullptr;
  for (std::size_t i = 0; i < n; ++i) {
    const Lanes<V> gathered{gather_hi<V>(x, i, lanes), has_lo ? gather_lo<V>(x, i, lanes) : V{},
                            has_lo};
    const std::size_t offset = cell[i] * inputs;
    store(table, offset, plus(load<V>(table, offset), product(broadcast<V>(value[i]), gathered)));
  }
}

KERNEL void scatter(Target table, const std::uint32_t* cell, Span value, const Span* x,
                    std::size_t inputs, std::size_t n) {
  std::size_t k = 0;
  for (; k + kLanes<ScatterVector> <= inputs; k += kLanes<ScatterVector>) {
    scatter_step<ScatterVector>(table + k, cell, value, x + k, inputs, n);
  }
  for (; k < inputs; ++k) scatter_step<double>(table + k, cell, value, x + k, inputs, n);
}

template <bool kHasLo>
STEP void scatter_products_step(double* table, const std::uint32_t* cell, const Span* a,
                                const Span* b, std::size_t n) {
  using V = ScatterVector;
  constexpr std::make_index_sequence<kLanes<V>> lanes;
  constexpr std::size_t kAhead = 24;
  // Local copies, which a store to the table cannot change.
  const Span left[4] = {a[0], a[1], a[2], a[3]};
  const Span right[4] = {b[0], b[1], b[2], b[3]};
  for (std::size_t i = 0; i < n; ++i) {
    if (i + kAhead < n) __builtin_prefetch(table + 8 * std::size_t{cell[i + kAhead]}, 1);
    double* sums = table + 8 * std::size_t{cell[i]};
    UNROLLED for (std::size_t k = 0; k < 4; k += kLanes<V>) {
      const Lanes<V> x{gather_hi<V>(left + k, i, lanes),
                       kHasLo ? gather_lo<V>(left + k, i, lanes) : V{}, kHasLo};
      const Lanes<V> y{gather_hi<V>(right + k, i, lanes),
                       kHasLo ? gather_lo<V>(right + k, i, lanes) : V{}, kHasLo};
      const Lanes<V> sum =
          plus(Lanes<V>{load<V>(sums + k), load<V>(sums + 4 + k), true}, product(x, y));
      // Dekker's fast sum. It is inexact only if the low part is the larger, and then by its
      // rounding.
      const V high = sum.hi + sum.lo;
      store(sums + k, high);
      store(sums + 4 + k, sum.lo - (high - sum.hi));
    }
  }
}

KERNEL void scatter_products(double* table, const std::uint32_t* cell, const Span* a, const Span* b,
                             std::size_t n) {
  bool has_lo = false;
  for (std::size_t k = 0; k < 4; ++k) has_lo = has_lo || a[k].lo != nullptr || b[k].lo != nullptr;
  if (has_lo) {
    scatter_products_step<true>(table, cell, a, b, n);
  } else {
    scatter_products_step<false>(table, cell, a, b, n);
  }
}

constexpr std::uint64_t kOddMultiplier = 0x9e3779b97f4a7c15U;

STEP std::uint64_t mix_word(std::uint64_t word) { return (word ^ (word >> 32U)) * kOddMultiplier; }

// Sixteen running states, whatever the width. Each update is a bijection, so any change of one word
// alters the hash.
KERNEL std::uint64_t hash(const char* data, std::size_t bytes, std::uint64_t seed) {
  constexpr std::size_t kStates = 16 / kWidth;
  Words states[kStates] = {};
  std::size_t offset = 0;
  for (; offset + sizeof states <= bytes; offset += sizeof states) {
    UNROLLED for (std::size_t s = 0; s < kStates; ++s) {
      Words word;
      std::memcpy(&word, data + offset + s * sizeof word, sizeof word);
      word += states[s];
      word ^= word >> 29U;
      states[s] = word + (word << 7U);
    }
  }
  std::uint64_t result = seed * kOddMultiplier;
  UNROLLED for (std::size_t s = 0; s < 16; ++s) {
    result += states[s / kWidth][s % kWidth] * (kOddMultiplier * (2 * s * s * s + 1) + 2 * s);
  }
  for (; offset < bytes; ++offset)
    result = mix_word(result) + static_cast<unsigned char>(data[offset]);
  return mix_word(mix_word(result));
}

const Kernels kKernels = {static_cast<int>(kWidth),
                          subtract,
                          times,
                          dot_shifted,
                          gram,
                          combine_three,
                          multiply,
                          add_scaled,
                          dot,
                          combine,
                          split,
                          scatter,
                          scatter_products,
                          hash};

#undef SUM_OVER_ROWS
#undef OVER_ROWS
#undef UNROLLED
#undef STEP
