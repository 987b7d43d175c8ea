#pragma once

#include <cstdint>
#include <type_traits>

#include "weft/base/entity.hpp"
#include "weft/base/error.hpp"

namespace weft {

/// A stream of random numbers (SplitMix64) that is the same on every platform. As a parameter it
/// is keyed by the world's seed, the tick, the entity and the system's place in the schedule.
class Random {
 public:
  constexpr explicit Random(std::uint64_t key) noexcept : state_(detail::mix(key)) {}

  constexpr std::uint64_t u64() noexcept { return detail::mix(state_ += 0x9e3779b97f4a7c15U); }

  /// Unbiased, in [0, bound). A bound below 1 is an `Error`.
  template <class Integer>
    requires std::is_integral_v<Integer>
  constexpr Integer below(Integer bound) {
    if (bound < 1) detail::raise(ErrorKind::misuse, "Random::below needs a bound of at least 1");
    const auto range = static_cast<std::uint64_t>(bound);
    for (;;) {
      const std::uint64_t bits = u64();
      const std::uint64_t value = bits % range;
      // Rejects the last, incomplete run of `range` numbers.
      if (bits - value <= 0 - range) return static_cast<Integer>(value);
    }
  }

  /// In [low, high): a `float` if both bounds are, and otherwise a `double`.
  template <class Low, class High>
  constexpr auto uniform(Low low, High high) noexcept {
    constexpr bool single = std::is_same_v<Low, float> && std::is_same_v<High, float>;
    using Real = std::conditional_t<single, float, double>;
    constexpr int bits = single ? 24 : 53;
    const Real unit = static_cast<Real>(static_cast<std::int64_t>(u64() >> (64 - bits))) /
                      static_cast<Real>(std::int64_t{1} << bits);
    const auto from = static_cast<Real>(low);
    const auto to = static_cast<Real>(high);
    const Real value = from + (to - from) * unit;
    return value == to ? from : value;  // Rounding can reach the excluded end.
  }

 private:
  std::uint64_t state_;
};

}  // namespace weft
