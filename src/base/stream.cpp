#include "weft/base/stream.hpp"

#include <algorithm>
#include <cstring>

#include "base/processor.hpp"

#if defined(__GNUC__) && defined(__x86_64__) && !defined(_WIN32)
#include <immintrin.h>
#define WEFT_CAN_STREAM
#endif

namespace weft::detail {
namespace {

#if defined(WEFT_CAN_STREAM)

/// The whole cache lines of a range, in bytes from its start. Only those gain from streaming.
struct WholeLines {
  static constexpr std::size_t line = 64;

  WholeLines(const void* to, std::size_t size) noexcept
      : begin(std::min(size, -reinterpret_cast<std::uintptr_t>(to) % line)),
        end(size - (size - begin) % line) {}

  std::size_t begin;
  std::size_t end;
};

// Streaming stores of 16 bytes are no faster than ordinary ones.
[[gnu::target("avx2")]] void stream_wide(std::byte* to, const std::byte* from,
                                         std::size_t size) noexcept {
  const WholeLines lines(to, size);
  if (lines.begin != 0) std::memcpy(to, from, lines.begin);
  for (std::size_t at = lines.begin; at < lines.end; at += sizeof(__m256i)) {
    _mm256_stream_si256(reinterpret_cast<__m256i*>(to + at),
                        _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from + at)));
  }
  if (lines.end != size) std::memcpy(to + lines.end, from + lines.end, size - lines.end);
}

[[gnu::target("avx2")]] void stream_wide_series(std::byte* to, std::uint64_t first,
                                                std::uint64_t step, std::size_t count) noexcept {
  using Words = std::uint64_t __attribute__((vector_size(sizeof(__m256i))));
  const WholeLines lines(to, count * sizeof(first));
  const std::size_t before = lines.begin / sizeof(first);
  const std::size_t done = lines.end / sizeof(first);
  write_series(to, first, step, before);
  Words next = (Words{0, 1, 2, 3} + before) * step + first;
  for (std::size_t at = lines.begin; at < lines.end; at += sizeof(next), next += 4 * step) {
    _mm256_stream_si256(reinterpret_cast<__m256i*>(to + at), reinterpret_cast<__m256i>(next));
  }
  write_series(to + lines.end, first + done * step, step, count - done);
}

#endif

}  // namespace

void stream_bytes(void* to, const void* from, std::size_t size) noexcept {
#if defined(WEFT_CAN_STREAM)
  if (has_wide_vectors()) {
    stream_wide(static_cast<std::byte*>(to), static_cast<const std::byte*>(from), size);
    return;
  }
#endif
  std::memcpy(to, from, size);
}

void write_series(void* to, std::uint64_t first, std::uint64_t step, std::size_t count) noexcept {
  for (std::size_t i = 0; i < count; ++i, first += step) {
    std::memcpy(static_cast<std::byte*>(to) + i * sizeof(first), &first, sizeof(first));
  }
}

void stream_series(void* to, std::uint64_t first, std::uint64_t step, std::size_t count) noexcept {
#if defined(WEFT_CAN_STREAM)
  if (has_wide_vectors()) {
    stream_wide_series(static_cast<std::byte*>(to), first, step, count);
    return;
  }
#endif
  write_series(to, first, step, count);
}

void finish_streams() noexcept {
#if defined(WEFT_CAN_STREAM)
  _mm_sfence();
#endif
}

}  // namespace weft::detail
