// Each file that includes this gets its own copy. It calls no inline function of another header,
// whose AVX2 copy the linker might choose for everyone.
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstring>

#include "persist/wide/kernels.hpp"
#include "weft/base/config.hpp"

namespace weft::detail {
namespace {

inline std::uint64_t checksum_kernel(const void* bytes, std::size_t size,
                                     std::uint64_t seed) noexcept {
  return XXH3_64bits_withSeed(bytes, size, seed);
}

inline void update_kernel(void* state, const void* bytes, std::size_t size) noexcept {
  XXH3_64bits_update(static_cast<XXH3_state_t*>(state), bytes, size);
}

WEFT_VECTORISE inline std::uint64_t deviation_kernel(const void* words,
                                                     std::size_t count) noexcept {
  std::uint64_t differing = 0;
  std::uint64_t first = 0;
  std::memcpy(&first, words, 8);
  for (std::size_t i = 0; i < count; ++i) {
    std::uint64_t word = 0;
    std::memcpy(&word, static_cast<const char*>(words) + 8 * i, 8);
    differing |= word ^ (first + i);
  }
  return differing;
}

WEFT_VECTORISE inline bool infinity_kernel(const void* floats, const std::int32_t* masks,
                                           std::size_t count) noexcept {
  std::int32_t found = 0;
  for (std::size_t i = 0; i < count; ++i) {
    std::int32_t word = 0;
    std::memcpy(&word, static_cast<const char*>(floats) + 4 * i, 4);
    found |= 0x7f800000 - (word & masks[i]);
  }
  return found < 0;
}

constexpr ByteKernels own_kernels{checksum_kernel, update_kernel, deviation_kernel,
                                  infinity_kernel};

}  // namespace
}  // namespace weft::detail
