#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "weft/persist/saved_value.hpp"

namespace weft::detail {

/// Gives all the NaNs in saved values of one shape the same bits.
class NanFilter {
 public:
  NanFilter(std::span<const SavedShape> shapes, std::uint32_t shape);

  /// The same bytes if they have no NaN, and otherwise a copy that lasts until the next call.
  /// Unless the shape is fixed, they are one value.
  std::span<const std::byte> filtered(std::span<const std::byte> values);

 private:
  struct Float {
    std::uint32_t offset;
    std::uint32_t size;
  };

  void find_floats(std::uint32_t index, std::uint32_t offset);

  std::span<const SavedShape> shapes_;
  std::uint32_t shape_;
  std::vector<Float> floats_;  ///< Of a fixed shape.
  /// If those are aligned: for each 32 bits of several values, which may be a float's magnitude.
  std::vector<std::int32_t> masks_;
  std::vector<std::byte> copy_;
};

}  // namespace weft::detail
