#include "persist/checksum.hpp"

#include "persist/wide/bodies.hpp"

namespace weft::detail {

struct Hasher::Stream {
  XXH3_state_t state;
};

const ByteKernels& byte_kernels() noexcept {
#if defined(__GNUC__) && defined(__x86_64__)
  if (__builtin_cpu_supports("avx2")) return wide_kernels;
#endif
  return own_kernels;
}

std::uint64_t checksum(std::span<const std::byte> bytes, std::uint64_t seed) noexcept {
  return byte_kernels().checksum(bytes.data(), bytes.size(), seed);
}

Hasher::Hasher() : stream_(std::make_unique<Stream>()) { XXH3_64bits_reset(&stream_->state); }

Hasher::~Hasher() = default;

void Hasher::write(std::span<const std::byte> bytes) {
  byte_kernels().update(&stream_->state, bytes.data(), bytes.size());
}

std::uint64_t Hasher::take() noexcept {
  const std::uint64_t hash = XXH3_64bits_digest(&stream_->state);
  XXH3_64bits_reset(&stream_->state);
  return hash;
}

}  // namespace weft::detail
