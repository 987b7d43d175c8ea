// A struct as code outside C++ lays it out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "weft/base/type.hpp"

namespace weft::detail::runtime {

/// The numbers are those of `weft_kind`.
enum class Scalar : std::uint8_t {
  boolean = 1,
  i8,
  u8,
  i16,
  u16,
  i32,
  u32,
  i64,
  u64,
  f32,
  f64,
  entity,
  text,  ///< An array of letters, padded with zeros, that stands for a `std::string`.
};

inline constexpr std::size_t max_name_length = 128;
inline constexpr std::size_t max_fields = 256;
inline constexpr std::size_t max_value_size = 65536;

/// A number that is no kind is an `Error`, which names the field.
Scalar to_scalar(std::uint64_t kind, std::string_view field);
/// For text, that of one letter.
const Type& type_for(Scalar scalar) noexcept;
std::string_view name_of(Scalar scalar) noexcept;
/// For an enum, that of its underlying type.
std::optional<Scalar> scalar_of(const Type& type) noexcept;

struct SchemaField {
  std::string name;
  Scalar scalar;
  std::size_t offset;
  std::size_t count = 0;  ///< Of an array's elements; 0 if it is none.

  [[nodiscard]] std::size_t elements() const noexcept { return count == 0 ? 1 : count; }
  [[nodiscard]] std::size_t bytes() const noexcept { return elements() * type_for(scalar).size; }
  bool operator==(const SchemaField&) const = default;
};

struct Schema {
  std::string name;
  std::size_t size = 0;
  std::vector<SchemaField> fields = {};
  std::vector<std::byte> defaults = {};  ///< Empty, or one value.
  bool sparse = false;

  bool operator==(const Schema&) const = default;
};

/// Fails unless it is ASCII letters, digits, underscores and `also`. `what` is for the error.
void check_name(std::string_view name, std::string_view also, std::string_view what);

/// Fails unless the fields are distinct, aligned, apart and within the struct.
void check_layout(const Schema& schema);

}  // namespace weft::detail::runtime
