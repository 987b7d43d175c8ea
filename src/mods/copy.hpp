#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "weft/base/config.hpp"
#include "weft/base/stream.hpp"

namespace weft::detail::mods {

inline constexpr std::size_t line_bytes = 64;

/// The range may be past the end of what `base` points into.
WEFT_INLINE void prefetch_range(const std::byte* base, std::size_t offset,
                                std::size_t bytes) noexcept {
  for (std::size_t at = offset; at < offset + bytes; at += line_bytes) {
    WEFT_PREFETCH_STREAM(
        reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(base) + at));
  }
}

/// Copies a column that is not in the cache. `aside`, unless null, gets a copy too: it is hardly
/// ever read, so that goes past the cache, while the loads are waiting.
inline void copy_column(std::byte* to, std::byte* aside, const std::byte* from,
                        std::size_t bytes) noexcept {
  constexpr std::size_t piece = 512;
  constexpr std::size_t ahead = 4096;
  std::size_t done = 0;
  for (; bytes >= ahead && bytes - done >= piece; done += piece) {
    for (std::size_t at = done; at < done + piece; at += line_bytes) {
      prefetch_range(from, at + ahead, line_bytes);
      std::memcpy(to + at, from + at, line_bytes);
    }
    if (aside != nullptr) stream_bytes(aside + done, from + done, piece);
  }
  if (done != 0 && aside != nullptr) finish_streams();
  std::memcpy(to + done, from + done, bytes - done);
  if (aside != nullptr) std::memcpy(aside + done, from + done, bytes - done);
}

}  // namespace weft::detail::mods
