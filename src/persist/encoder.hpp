// From values in memory to their saved form.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <vector>

#include "weft/persist/saved_value.hpp"

namespace weft::detail {

/// Raw memory for one value.
class Specimen {
 public:
  explicit Specimen(const Lifetime& lifetime)
      : alignment_{lifetime.alignment},
        bytes_(static_cast<std::byte*>(::operator new(lifetime.size, alignment_))) {}
  Specimen(const Specimen&) = delete;
  Specimen& operator=(const Specimen&) = delete;
  ~Specimen() { ::operator delete(bytes_, alignment_); }

  [[nodiscard]] std::byte* get() const noexcept { return bytes_; }

 private:
  std::align_val_t alignment_;
  std::byte* bytes_;
};

/// Where the saved bytes of a trivially copyable type of fixed size lie in memory, in order.
class Packing {
 public:
  /// Empty for any other type.
  explicit Packing(const TypeInfo& type);

  [[nodiscard]] bool empty() const noexcept { return segments_.empty(); }
  /// Whether a value and its saved form are the same bytes.
  [[nodiscard]] bool flat() const noexcept { return segments_.size() == 1 && bytes_ == stride_; }
  [[nodiscard]] std::size_t bytes() const noexcept { return bytes_; }

  void pack(std::byte* saved, const std::byte* values, std::size_t count) const noexcept;
  void unpack(std::byte* values, const std::byte* saved, std::size_t count) const noexcept;

 private:
  struct Segment {
    std::size_t offset;
    std::size_t size;
  };

  bool add(const Type& type, std::byte* value, const std::byte* whole);

  std::vector<Segment> segments_;
  std::size_t bytes_ = 0;
  std::size_t stride_;
};

/// Appends the saved form of a value.
void encode(std::vector<std::byte>& bytes, const Type& type, const void* value);

class Encoder {
 public:
  /// `in_lanes` is for the rows of a table; the same type lies whole anywhere else.
  Encoder(const TypeInfo& type, bool in_lanes)
      : type_(type), contents_(type.contents()), packing_(type), in_lanes_(in_lanes) {}

  /// Of each saved value, or 0 if they are encoded field by field.
  [[nodiscard]] std::size_t packed_size() const noexcept {
    return packing_.empty() ? 0 : packing_.bytes();
  }

  /// The value that is `rows` after another in a page.
  [[nodiscard]] const std::byte* after(const std::byte* value, std::size_t rows) const noexcept;

  /// The saved forms of consecutive values: in place, or else in `scratch`.
  std::span<const std::byte> encoded(const std::byte* values, std::size_t count,
                                     std::vector<std::byte>& scratch) const;

 private:
  const TypeInfo& type_;
  const Type& contents_;
  Packing packing_;
  bool in_lanes_;
};

}  // namespace weft::detail
