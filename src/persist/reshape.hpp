#pragma once

#include <cstdint>
#include <span>

#include "weft/persist/image.hpp"

namespace weft::detail {

/// Where the world that loads a saved type wants it.
enum class Destiny : std::uint8_t { unchanged, dropped, in_tables, sparse };

/// Tables that come to have the same components merge into the first. `destinies` are by type.
void reshape(Image& image, std::span<const Destiny> destinies);

}  // namespace weft::detail
