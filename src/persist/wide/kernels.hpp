// The loops that a save and a hash spend their time in. They are compiled for the baseline, and on
// x86-64 once more for AVX2.
#pragma once

#include <cstddef>
#include <cstdint>

namespace weft::detail {

struct ByteKernels {
  std::uint64_t (*checksum)(const void* bytes, std::size_t size, std::uint64_t seed) noexcept;
  /// `state` is an `XXH3_state_t`.
  void (*update)(void* state, const void* bytes, std::size_t size) noexcept;
  /// Has a bit set wherever some word differs from what counting up from the first would give.
  std::uint64_t (*deviation)(const void* words, std::size_t count) noexcept;
  /// Whether any four bytes, under their masks, are above a float's infinity.
  bool (*exceeds_infinity)(const void* floats, const std::int32_t* masks,
                           std::size_t count) noexcept;
};

extern const ByteKernels wide_kernels;

/// The best for this processor.
const ByteKernels& byte_kernels() noexcept;

}  // namespace weft::detail
