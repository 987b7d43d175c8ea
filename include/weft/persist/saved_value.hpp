// Values as saves hold them, which can be read without their types.
//
// Numbers are little-endian, and nothing is padded. A bool is one byte, an entity eight, and an
// enum is its underlying type. A struct is its fields in order, and an array its elements. A string
// or a vector starts with a length of four bytes, and an optional with a length of one byte. A
// struct or an array with no parts is one zero byte.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "weft/base/type.hpp"

namespace weft {
namespace detail {

/// How deep the structs and lists of one value may nest.
inline constexpr std::uint32_t max_value_depth = 128;

struct SavedField {
  std::string name;
  std::uint32_t shape = 0;
};

struct SavedEnumerator {
  std::string name;
  std::uint64_t bits = 0;  ///< Sign-extended.
};

/// What a `Type` was when it was saved. Shapes refer to each other by their places in a list.
struct SavedShape {
  Type::Kind kind = Type::Kind::opaque;
  std::string name = {};      ///< Of a struct or a reflected enum.
  std::uint32_t version = 0;  ///< Likewise.
  /// The bytes of a number, or the length of an array.
  std::uint32_t size = 0;
  /// Of an array, a vector or an optional; for an enumeration, its underlying type.
  std::uint32_t element = 0;
  std::vector<SavedField> fields = {};
  std::vector<SavedEnumerator> enumerators = {};

  /// Set by `measure`: the fewest bytes that a value takes, and whether all take as many.
  std::uint32_t least_bytes = 0;
  bool fixed = false;
  /// Likewise: it is fixed, and any bytes are a value.
  bool unchecked = false;
};

/// Checks a list of shapes, and fills in their sizes. `SavedValue` needs that done.
void measure(std::span<SavedShape> shapes);

/// Appends the low `size` bytes of a number or a length.
void append_number(std::vector<std::byte>& bytes, std::uint64_t bits, std::size_t size);

}  // namespace detail

/// A value in a save, for a `migrate` function. It reads like a `ConstValue`, and a call that does
/// not suit it is an `Error`.
class SavedValue {
 public:
  /// `bytes` must be a well-formed value.
  SavedValue(const detail::SavedShape* shapes, std::uint32_t shape, const std::byte* bytes) noexcept
      : shapes_(shapes), shape_(shapes + shape), bytes_(bytes) {}

  [[nodiscard]] Type::Kind kind() const noexcept { return shape_->kind; }

  /// How many fields or elements it has.
  [[nodiscard]] std::size_t size() const noexcept;
  /// Its time grows with `index`, unless all elements have one size.
  [[nodiscard]] SavedValue operator[](std::size_t index) const;
  [[nodiscard]] SavedValue operator[](std::string_view field) const;
  [[nodiscard]] bool has(std::string_view field) const noexcept;

  /// Calls `visit(index, part)` with each field or element.
  template <class Visit>
  void each(const Visit& visit) const {
    const std::byte* next = first_part();
    for (std::size_t index = 0, count = size(); index < count; ++index) {
      const SavedValue part(shapes_, shape_of_part(index), next);
      visit(index, part);
      if (index + 1 < count) next += part.bytes().size();
    }
  }

  [[nodiscard]] bool as_bool() const;
  /// These two take an integer or an enum, and fail if it does not fit.
  [[nodiscard]] std::int64_t as_signed() const;
  [[nodiscard]] std::uint64_t as_unsigned() const;
  /// Any number.
  [[nodiscard]] double as_double() const;
  /// A string, or the name of an enumerator: empty if the value has none.
  [[nodiscard]] std::string_view as_string() const;
  [[nodiscard]] Entity as_entity() const;

  /// For people, as `ConstValue::text` gives it.
  [[nodiscard]] std::string text() const;

  /// \private Its description.
  [[nodiscard]] const detail::SavedShape& shape() const noexcept { return *shape_; }
  /// \private Its encoding.
  [[nodiscard]] std::span<const std::byte> bytes() const noexcept;
  /// \private Of a bool, a number, an enum or an entity. A signed integer is sign-extended.
  [[nodiscard]] std::uint64_t bits() const noexcept;

 private:
  [[nodiscard]] const std::byte* first_part() const noexcept;
  [[nodiscard]] std::uint32_t shape_of_part(std::size_t index) const noexcept {
    return kind() == Type::Kind::structure ? shape_->fields[index].shape : shape_->element;
  }
  [[nodiscard]] const detail::SavedShape& number() const noexcept {
    return kind() == Type::Kind::enumeration ? shapes_[shape_->element] : *shape_;
  }

  const detail::SavedShape* shapes_;
  const detail::SavedShape* shape_;
  const std::byte* bytes_;
};

}  // namespace weft
