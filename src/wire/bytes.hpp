// The bytes of a message.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "persist/refuse.hpp"

namespace weft::detail::wire {

using Bytes = std::span<const std::byte>;

inline Bytes bytes_of(std::string_view text) noexcept { return std::as_bytes(std::span(text)); }
inline std::string_view text_of(Bytes bytes) noexcept {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// For what no Weft would have sent.
template <class... Parts>
WEFT_INLINE void expect(bool holds, const Parts&... parts) {
  if (!holds) [[unlikely]] {
    refuse(ErrorKind::corrupt, "a message is malformed: ", parts...);
  }
}

class Writer {
 public:
  void append(Bytes bytes) {
    if (!bytes.empty()) std::memcpy(extend(bytes.size()), bytes.data(), bytes.size());
  }
  /// Seven bits a byte, lowest first.
  void number(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) *extend(1) = static_cast<std::byte>(value | 0x80);
    *extend(1) = static_cast<std::byte>(value);
  }
  template <class T>
    requires std::is_trivially_copyable_v<T>
  void plain(const T& value) {
    append(std::as_bytes(std::span(&value, 1)));
  }
  /// With its length.
  void block(Bytes bytes) {
    number(bytes.size());
    append(bytes);
  }
  void text(std::string_view text) { block(bytes_of(text)); }

  /// Room for the caller to fill.
  std::byte* extend(std::size_t size) {
    if (room_.size() - size_ < size) room_.resize(2 * (size_ + size) + 32);
    return room_.data() + (size_ += size) - size;
  }
  void clear() noexcept { size_ = 0; }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] Bytes bytes() const noexcept { return {room_.data(), size_}; }

 private:
  std::vector<std::byte> room_;
  std::size_t size_ = 0;
};

/// Reading past the end is an `Error`.
class Reader {
 public:
  /// `allowance` bounds the memory that the vectors in it may take.
  explicit Reader(Bytes bytes, std::uint64_t allowance = ~std::uint64_t{0}) noexcept
      : rest_(bytes), allowance_(allowance) {}

  Bytes take(std::uint64_t size) {
    expect(size <= rest_.size(), "it ends early");
    const Bytes taken = rest_.first(static_cast<std::size_t>(size));
    rest_ = rest_.subspan(taken.size());
    return taken;
  }
  std::uint64_t number() {
    std::uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
      const auto byte = static_cast<std::uint64_t>(take(1)[0]);
      expect(shift < 63 || byte <= 1, "a number has more than 64 bits");
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
  }
  std::uint32_t below(std::uint64_t bound, std::string_view what) {
    const std::uint64_t value = number();
    expect(value < bound && value <= ~std::uint32_t{0}, what, " is out of range");
    return static_cast<std::uint32_t>(value);
  }
  /// Of things that each take a byte or more.
  std::size_t count() {
    const std::uint64_t value = number();
    expect(value <= rest_.size(), "it ends early");
    return static_cast<std::size_t>(value);
  }
  /// For a type of which any bytes are a value.
  template <class T>
  T plain() {
    T value;
    std::memcpy(&value, take(sizeof(T)).data(), sizeof(T));
    return value;
  }
  Bytes block() { return take(number()); }
  std::string_view text() { return text_of(block()); }

  void charge(std::uint64_t bytes) {
    expect(bytes <= allowance_, "its values would take too much memory");
    allowance_ -= bytes;
  }
  void finish() const { expect(rest_.empty(), "it goes on after its end"); }
  [[nodiscard]] bool empty() const noexcept { return rest_.empty(); }
  [[nodiscard]] Bytes rest() const noexcept { return rest_; }

 private:
  Bytes rest_;
  std::uint64_t allowance_;
};

}  // namespace weft::detail::wire
