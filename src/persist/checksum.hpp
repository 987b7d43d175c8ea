// XXH3, with 64 bits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "persist/sink.hpp"

namespace weft::detail {

std::uint64_t checksum(std::span<const std::byte> bytes, std::uint64_t seed = 0) noexcept;

/// Of all that is written to it.
class Hasher final : public Sink {
 public:
  Hasher();
  Hasher(const Hasher&) = delete;
  Hasher& operator=(const Hasher&) = delete;
  ~Hasher() override;

  void write(std::span<const std::byte> bytes) override;
  /// Gives the hash, and starts again.
  std::uint64_t take() noexcept;

 private:
  struct Stream;
  std::unique_ptr<Stream> stream_;
};

}  // namespace weft::detail
