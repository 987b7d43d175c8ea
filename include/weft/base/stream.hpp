// Writing past the cache. An ordinary store first reads its line from memory, so for bulk that is
// not read again soon, this takes about half the time.
#pragma once

#include <cstddef>
#include <cstdint>

namespace weft::detail {

/// Like `memcpy`.
void stream_bytes(void* to, const void* from, std::size_t size) noexcept;

/// Both write `first`, `first + step` and so on, at an address that is aligned to 8.
void write_series(void* to, std::uint64_t first, std::uint64_t step, std::size_t count) noexcept;
void stream_series(void* to, std::uint64_t first, std::uint64_t step, std::size_t count) noexcept;

/// Until this is called, other threads may not see what this one has streamed.
void finish_streams() noexcept;

}  // namespace weft::detail
