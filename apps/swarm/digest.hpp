#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "random.hpp"

namespace swarm {

/// A running hash, sensitive to every bit and to order.
class Digest {
 public:
  /// The values must have no padding, and sizes that are multiples of four bytes.
  template <class... Values>
  void add(const Values&... values) {
    (add_words(std::bit_cast<std::array<std::uint32_t, sizeof(Values) / 4>>(values)), ...);
  }

  [[nodiscard]] std::uint64_t value() const { return state_; }

 private:
  void add_words(const auto& words) {
    for (const std::uint32_t word : words) {
      state_ = scramble(state_ + word);
    }
  }

  std::uint64_t state_ = 1;
};

}  // namespace swarm
