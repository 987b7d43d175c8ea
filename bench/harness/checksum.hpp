#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace bench {

/// A digest of a multiset of values: exact in their bits, blind to the order of storage.
class Checksum {
 public:
  /// The values must consist of 32-bit fields with no padding. One call is one element.
  template <class... Values>
  void add(const Values&... values) {
    std::uint64_t element = 1;
    (absorb(element, values), ...);
    sum_ += element;
  }

  [[nodiscard]] std::uint64_t value() const { return sum_; }

 private:
  template <class Value>
  static void absorb(std::uint64_t& element, const Value& value) {
    using Words = std::array<std::uint32_t, sizeof(Value) / 4>;
    for (const std::uint32_t word : std::bit_cast<Words>(value)) {
      element = (element ^ word) * 0x9e3779b97f4a7c15U;
      element ^= element >> 29U;
    }
  }

  std::uint64_t sum_ = 0;
};

}  // namespace bench
