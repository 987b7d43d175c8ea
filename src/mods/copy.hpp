#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "weft/base/config.hpp"

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

namespace weft::detail::mods {

/// Copies a column that is not in the cache. `aside`, unless null, gets a copy too: it is aligned
/// to 64 and hardly ever read, so that goes past the cache, while the loads are waiting.
inline void copy_column(std::byte* to, std::byte* aside, const std::byte* from,
                        std::size_t bytes) noexcept {
  std::size_t done = 0;
#if defined(__SSE2__)
  constexpr std::size_t line = 64;
  constexpr std::size_t ahead = 4096;
  for (; bytes >= ahead && bytes - done >= line; done += line) {
    WEFT_PREFETCH_STREAM(
        reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(from) + done + ahead));
    for (std::size_t at = done; at < done + line; at += sizeof(__m128i)) {
      const __m128i part = _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + at));
      _mm_storeu_si128(reinterpret_cast<__m128i*>(to + at), part);
      if (aside != nullptr) _mm_stream_si128(reinterpret_cast<__m128i*>(aside + at), part);
    }
  }
  if (done != 0 && aside != nullptr) _mm_sfence();
#endif
  std::memcpy(to + done, from + done, bytes - done);
  if (aside != nullptr) std::memcpy(aside + done, from + done, bytes - done);
}

}  // namespace weft::detail::mods
