// Aligned 2 MiB blocks backed by huge pages. Thread-safe.
//
// Like an allocator's free list, the process keeps a few that worlds have given back, because the
// kernel takes several times longer to supply one than a world takes to fill it.
#pragma once

#include <cstddef>

namespace weft::detail {

inline constexpr std::size_t arena_size = std::size_t{2} << 20;

#if defined(__linux__)
inline constexpr bool has_arenas = true;
#else
inline constexpr bool has_arenas = false;
#endif

/// Null if there is none to be had.
void* take_arena() noexcept;
void give_arena(void* arena) noexcept;
void free_spare_arenas() noexcept;

}  // namespace weft::detail
