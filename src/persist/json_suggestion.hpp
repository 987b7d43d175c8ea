#pragma once

#include <span>
#include <string>
#include <string_view>

namespace weft::detail {

/// The end of a message about an unknown name: the nearest known one if any is near, else the
/// first few. It starts with a semicolon, and is empty if none is known.
std::string suggest(std::string_view name, std::span<const std::string_view> known);

}  // namespace weft::detail
