#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "persist/numbers.hpp"

namespace weft::detail {

/// Where the content of a save goes.
class Sink {
 public:
  Sink() = default;
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;
  virtual ~Sink() = default;

  virtual void write(std::span<const std::byte> bytes) = 0;

  /// Seven bits a byte, lowest first. All bytes but the last have their top bit set.
  void number(std::uint64_t value) {
    std::byte bytes[10];
    std::size_t size = 0;
    for (; value >= 0x80; value >>= 7) bytes[size++] = static_cast<std::byte>(value | 0x80);
    bytes[size++] = static_cast<std::byte>(value);
    write({bytes, size});
  }

  void word(std::uint64_t value) { write(std::as_bytes(std::span(&value, 1))); }

  void text(std::string_view text) {
    number(text.size());
    write(std::as_bytes(std::span(text)));
  }
};

}  // namespace weft::detail
