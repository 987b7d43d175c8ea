// Validates a module, and rewrites it to count its own fuel and depth. The counts are a part of the
// program, so every engine stops at the same instruction.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "weft/mods/options.hpp"

namespace weft::detail::mods {

/// As `Export::store` writes them. Each mutable global then takes `global_bytes`.
struct Gauges {
  std::int64_t fuel;   ///< Negative once it has run out.
  std::int32_t depth;  ///< Likewise.
  std::int32_t could_not_grow;
};
inline constexpr std::size_t global_bytes = 16;

struct MeteredModule {
  std::vector<std::uint8_t> bytes;  ///< As engine.hpp describes.
  std::size_t mutable_globals;
};

MeteredModule meter(std::span<const std::byte> module, const ModLimits& limits);

}  // namespace weft::detail::mods
