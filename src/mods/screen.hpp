#pragma once

#include <cstddef>
#include <span>

#include "weft/mods/options.hpp"

namespace weft::detail::mods {

inline constexpr std::size_t wasm_page_bytes = 65536;
inline constexpr std::size_t max_globals = 64;
/// Of one function: its parameters and locals, and apart from those its operands.
inline constexpr std::size_t max_frame_values = 4096;

/// Reads a module without building anything, and fails unless it is within the limits and has
/// nothing that a mod may not. What passes is safe to hand to wabt's recursive code.
void screen_module(std::span<const std::byte> module, const ModLimits& limits);

}  // namespace weft::detail::mods
