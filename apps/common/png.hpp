#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace apps {

/// Throws unless the file could be written, and leaves it as it is.
void check_writable(const std::string& path);

/// The pixels are 0xRRGGBB, row by row.
void save_png(std::span<const std::uint32_t> pixels, int width, const std::string& path);

}  // namespace apps
