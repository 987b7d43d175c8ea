#include "persist/checksum.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace weft::detail {

struct Hasher::Stream {
  XXH3_state_t state;
};

std::uint64_t checksum(std::span<const std::byte> bytes, std::uint64_t seed) noexcept {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

Hasher::Hasher() : stream_(std::make_unique<Stream>()) { XXH3_64bits_reset(&stream_->state); }

Hasher::~Hasher() = default;

void Hasher::write(std::span<const std::byte> bytes) {
  XXH3_64bits_update(&stream_->state, bytes.data(), bytes.size());
}

std::uint64_t Hasher::take() noexcept {
  const std::uint64_t hash = XXH3_64bits_digest(&stream_->state);
  XXH3_64bits_reset(&stream_->state);
  return hash;
}

}  // namespace weft::detail
