#pragma once

#include <cstdint>

namespace swarm {

/// The output function of SplitMix64: a bijection in which every bit affects every other.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

/// SplitMix64. Unlike the distributions of <random>, it gives the same numbers on every platform.
class RandomStream {
 public:
  explicit RandomStream(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits() { return scramble(state_ += 0x9e3779b97f4a7c15U); }

  int below(int bound) { return static_cast<int>(bits() % static_cast<std::uint64_t>(bound)); }

  float uniform(float low, float high) {
    return low + (high - low) * static_cast<float>(bits() >> 40U) * 0x1p-24F;
  }

  /// Bell-shaped, between `-width` and `width`.
  float spread(float width) {
    float sum = 0;
    for (int i = 0; i < 3; ++i) {
      sum += uniform(-width, width);
    }
    return sum / 3;
  }

 private:
  std::uint64_t state_;
};

}  // namespace swarm
