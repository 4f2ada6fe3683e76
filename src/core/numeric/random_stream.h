// SplitMix64, with one stream per bootstrap sample, so that no draw depends on the thread count.
#pragma once

#include <cstdint>

#include "core/numeric/mix64.h"

namespace leastsq {

class RandomStream {
 public:
  RandomStream(std::uint64_t seed, std::uint64_t stream) : state_(mix64(mix64(seed) + stream)) {}

  std::uint64_t draw_bits() { return mix64(state_ += 0x9e3779b97f4a7c15U); }

  // The high word of `count` times 64 random bits: uniform below `count`, to within 2^-64.
  std::uint32_t draw_index(std::uint32_t count) {
    const std::uint64_t bits = draw_bits();
    const std::uint64_t carry = (bits & 0xffffffffU) * count >> 32U;
    return static_cast<std::uint32_t>(((bits >> 32U) * count + carry) >> 32U);
  }

 private:
  std::uint64_t state_;
};

}  // namespace leastsq
