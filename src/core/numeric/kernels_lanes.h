// The kernels' primitives: loads, exact sums and products, and loops, at one vector width.
// Like kernels_body.h, which includes it, it is read once per width.

#define STEP KERNEL LEASTSQ_INLINE
#define UNROLLED _Pragma("GCC unroll 16")

template <class V>
constexpr std::size_t kLanes = sizeof(V) / sizeof(double);
constexpr std::size_t kWidth = kLanes<Vector>;
// Independent sums in flight, to hide the latency of an addition.
constexpr std::size_t kChains = 4;

template <class V>
STEP V load(const double* from) {
  V value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class V>
STEP void store(double* to, V value) {
  std::memcpy(to, &value, sizeof value);
}

template <class V>
STEP V broadcast(double value) {
  return value - V{};
}

template <class V>
STEP V multiply_add(V a, V b, V c) {
  if constexpr (kFuses) return fused(a, b, c);
  return a * b + c;
}

// What follows a tile of `n` rows is usually the column's next tile, and a prefetch cannot fault.
// Only kernels that are bound by arithmetic gain from it; the others wait for memory in any case.
STEP void prefetch(const double* next, std::size_t row) { __builtin_prefetch(next + row, 0, 2); }

// Double-doubles in lanes. `has_lo` skips the arithmetic on low parts that are known to be 0.
template <class V>
struct Lanes {
  V hi;
  V lo;
  bool has_lo;
};

template <class V>
STEP Lanes<V> load(Span from, std::size_t i) {
  const bool has_lo = from.lo != nullptr;
  return {load<V>(from.hi + i), has_lo ? load<V>(from.lo + i) : V{}, has_lo};
}

template <class V>
STEP Lanes<V> broadcast(DoubleDouble value) {
  return {broadcast<V>(value.hi), broadcast<V>(value.lo), true};
}

template <class V>
STEP void store(Target to, std::size_t i, Lanes<V> value) {
  exact_sum(value.hi, value.lo, value.hi, value.lo);
  store(to.hi + i, value.hi);
  store(to.lo + i, value.lo);
}

template <class V>
STEP Lanes<V> product(const Lanes<V>& a, const Lanes<V>& b) {
  Lanes<V> result{{}, {}, true};
  if constexpr (kFuses) {
    result.hi = fused(a.hi, b.hi, V{});  // A plain product could be fused into the next sum.
    result.lo = fused(a.hi, b.hi, -result.hi);
  } else {
    split_product(a.hi, b.hi, result.hi, result.lo);
  }
  if (a.has_lo) result.lo = multiply_add(a.lo, b.hi, result.lo);
  if (b.has_lo) result.lo = multiply_add(a.hi, b.lo, result.lo);
  return result;
}

template <class V>
STEP Lanes<V> plus(Lanes<V> sum, const Lanes<V>& term) {
  V error;
  exact_sum(sum.hi, term.hi, sum.hi, error);
  sum.lo += error + term.lo;
  return sum;
}

STEP double magnitude(double value) { return std::abs(value); }
STEP Vector magnitude(Vector value) {
  return reinterpret_cast<Vector>(reinterpret_cast<Words>(value) & (~std::uint64_t{0} >> 1U));
}

STEP double lane_sum(double value) { return value; }
STEP double lane_sum(Vector value) {
  double sum = value[0];
  UNROLLED for (std::size_t lane = 1; lane < kWidth; ++lane) sum += value[lane];
  return sum;
}

// A sum of products in double-double, at half the cost of plus(). It starts from a base more than
// twice the total size of its terms, so that neighbouring sums differ by an exact amount
// (Sterbenz), and one subtraction recovers the rounding error.
template <class V>
struct BasedSum {
  STEP void measure(V a, V b) { base = multiply_add(magnitude(a), magnitude(b), base); }
  STEP void start() {
    // A plain product could be fused into the next sum.
    hi = base = multiply_add(base, broadcast<V>(2.25), V{});
    lo = V{};
  }
  STEP void add(const Lanes<V>& term) {
    const V before = hi;
    hi = before + term.hi;
    lo += ((before - hi) + term.hi) + term.lo;
  }
  STEP void add(const Lanes<V>& a, const Lanes<V>& b) {
    const V before = hi;
    V error;
    if constexpr (kFuses) {
      hi = fused(a.hi, b.hi, before);
      error = fused(a.hi, b.hi, before - hi);
    } else {
      V rounded;
      split_product(a.hi, b.hi, rounded, error);
      hi = before + rounded;
      error += (before - hi) + rounded;
    }
    if (a.has_lo) error = multiply_add(a.lo, b.hi, error);
    if (b.has_lo) error = multiply_add(a.hi, b.lo, error);
    lo += error;
  }
  STEP Lanes<V> result() const { return {hi - base, lo, true}; }

  V base;
  V hi;
  V lo;
};

// Runs `step`, a function template of (arguments..., row), over rows 0 to n.
#define OVER_ROWS(step, ...)                                               \
  std::size_t row = 0;                                                     \
  for (; row + kWidth <= n; row += kWidth) step<Vector>(__VA_ARGS__, row); \
  for (; row < n; ++row) step<double>(__VA_ARGS__, row)

// The same, and returns the sum of what `step` returns.
#define SUM_OVER_ROWS(step, ...)                                    \
  Vector sums[kChains] = {};                                        \
  std::size_t row = 0;                                              \
  for (; row + kChains * kWidth <= n; row += kChains * kWidth) {    \
    UNROLLED for (std::size_t s = 0; s < kChains; ++s) {            \
      sums[s] += step<Vector>(__VA_ARGS__, row + s * kWidth);       \
    }                                                               \
  }                                                                 \
  double sum = lane_sum((sums[0] + sums[1]) + (sums[2] + sums[3])); \
  for (; row < n; ++row) sum += step<double>(__VA_ARGS__, row);     \
  return sum
