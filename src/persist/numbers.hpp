// Little-endian numbers at any address.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace weft::detail {

static_assert(std::endian::native == std::endian::little,
              "weft::persist copies numbers as they lie, so it needs a little-endian processor");

inline std::uint64_t read_number(const void* from, std::size_t size) noexcept {
  std::uint64_t bits = 0;
  std::memcpy(&bits, from, size);
  return bits;
}

inline void write_number(void* to, std::uint64_t bits, std::size_t size) noexcept {
  std::memcpy(to, &bits, size);
}

inline std::uint64_t sign_extended(std::uint64_t bits, std::size_t size) noexcept {
  const std::size_t unused = 64 - 8 * size;
  return static_cast<std::uint64_t>(static_cast<std::int64_t>(bits << unused) >> unused);
}

}  // namespace weft::detail
