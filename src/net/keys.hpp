// One number for a part of the entity in one of the host's slots.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace weft::detail::net {

constexpr std::uint64_t key_of(std::uint32_t slot, std::uint32_t part) noexcept {
  return std::uint64_t{slot} << 32 | part;
}
constexpr std::uint32_t slot_in(std::uint64_t key) noexcept {
  return static_cast<std::uint32_t>(key >> 32);
}
constexpr std::uint32_t part_in(std::uint64_t key) noexcept {
  return static_cast<std::uint32_t>(key);
}

/// Ascending, and each once.
inline void put_in_order(std::vector<std::uint64_t>& keys) {
  if (!std::ranges::is_sorted(keys)) std::ranges::sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
}

}  // namespace weft::detail::net
