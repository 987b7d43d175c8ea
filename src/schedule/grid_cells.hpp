// From positions to cells, and from cells to buckets.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "weft/schedule/grid_index.hpp"

namespace weft::detail {

template <std::size_t Dimensions>
using Coordinates = std::array<float, Dimensions>;

template <std::size_t Dimensions>
WEFT_INLINE Coordinates<Dimensions> position_in(const std::byte* entry) noexcept {
  Coordinates<Dimensions> position;
  std::memcpy(position.data(), entry + sizeof(Entity), sizeof(position));
  return position;
}

/// By its bits, so that it holds under any floating-point flags.
WEFT_INLINE bool is_finite(float value) noexcept {
  constexpr std::uint32_t exponent = 0x7f800000;
  return (std::bit_cast<std::uint32_t>(value) & exponent) != exponent;
}

/// Rounds down a coordinate measured in cells. Far out, where floats are many cells apart, each
/// float gets a cell of its own instead. A search needs only that the result never decreases.
WEFT_INLINE std::int64_t cell_at(double cells) noexcept {
  constexpr double far = 0x1p32;
  const std::int64_t beyond =
      (std::bit_cast<std::int64_t>(cells) & INT64_MAX) - std::bit_cast<std::int64_t>(far);
  if (beyond >= 0) [[unlikely]] {
    const std::int64_t cell = static_cast<std::int64_t>(far) + (beyond >> 28);
    return cells < 0 ? -cell : cell;
  }
  const auto truncated = static_cast<std::int64_t>(cells);
  return truncated - (cells < static_cast<double>(truncated) ? 1 : 0);
}

/// A row of cells is cut into stretches, each an eighth as long as the table. A stretch starts at
/// a hashed bucket, and the table has an extra eighth so that none wraps around.
template <std::size_t Dimensions>
class BucketMap {
 public:
  /// A box of at most this many rows each way may be `disjoint`.
  static constexpr std::int64_t few_rows = 4;

  explicit BucketMap(std::uint32_t table_bits) noexcept
      : shift_(64 - table_bits), stretch_bits_(table_bits - 3) {}

  [[nodiscard]] std::uint32_t count() const noexcept { return 9U << stretch_bits_; }

  /// The origin is in the middle of a stretch.
  [[nodiscard]] std::int64_t stretch_of(std::int64_t x) const noexcept {
    return (x + half()) >> stretch_bits_;
  }
  [[nodiscard]] std::int64_t last_in_stretch(std::int64_t x) const noexcept {
    return ((x + half()) | (2 * half() - 1)) - half();
  }

  [[nodiscard]] WEFT_INLINE std::uint32_t bucket_of(const std::int64_t* cell) const noexcept {
    const auto stretch = static_cast<std::uint64_t>(stretch_of(cell[0]));
    std::uint64_t hash = stretch == 0 ? 0 : mix(stretch);
    for (std::size_t axis = 1; axis < Dimensions; ++axis) {
      hash += static_cast<std::uint64_t>(cell[axis]) * steps[axis - 1];
    }
    return static_cast<std::uint32_t>(hash >> shift_) +
           static_cast<std::uint32_t>((cell[0] + half()) & (2 * half() - 1));
  }

  /// Whether each row of a box is one run of buckets, which it shares with no other row of it.
  [[nodiscard]] WEFT_INLINE bool disjoint(const std::int64_t* low,
                                          const std::int64_t* high) const noexcept {
    bool result = stretch_of(low[0]) == stretch_of(high[0]) &&
                  high[0] - low[0] < static_cast<std::int64_t>(least_gap >> shift_);
    for (std::size_t axis = 1; axis < Dimensions; ++axis) {
      result &= high[axis] - low[axis] < few_rows;
    }
    return result;
  }

 private:
  /// Multiples of the golden ratio, or for two axes of the plastic ratio, spread rows evenly, so
  /// that a compact world has next to no collisions.
  static constexpr std::uint64_t steps[2] = {
      Dimensions == 2 ? 0x9e3779b97f4a7c15U : 0xc13fa9a902a6328fU, 0x91e10da5c79e7b1dU};

  /// How close the hashes of two nearby rows can be.
  static constexpr std::uint64_t least_gap = [] {
    std::uint64_t least = UINT64_MAX;
    for (std::uint64_t z = 0; z < (Dimensions == 3 ? few_rows : 1); ++z) {
      for (std::int64_t y = 1 - few_rows; y < few_rows; ++y) {
        const std::uint64_t gap = static_cast<std::uint64_t>(y) * steps[0] + z * steps[1];
        if (y != 0 || z != 0) least = std::min({least, gap, 0 - gap});
      }
    }
    return least;
  }();

  [[nodiscard]] std::int64_t half() const noexcept {
    return std::int64_t{1} << (stretch_bits_ - 1);
  }

  std::uint32_t shift_;
  std::uint32_t stretch_bits_;
};

}  // namespace weft::detail
