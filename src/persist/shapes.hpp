// From types to shapes, and what can be said of a shape alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include "weft/persist/saved_value.hpp"

namespace weft::detail {

inline constexpr std::uint32_t max_shapes = 1U << 20;
inline constexpr std::uint32_t max_types = 1U << 16;
inline constexpr std::uint32_t max_name_bytes = 1U << 16;
inline constexpr std::uint32_t max_enumerators = 1024;
/// Of a value without the contents of its strings and vectors.
inline constexpr std::uint32_t max_shape_bytes = 1U << 30;

constexpr bool is_integer(Type::Kind kind) noexcept {
  return kind == Type::Kind::signed_integer || kind == Type::Kind::unsigned_integer;
}
constexpr bool is_number(Type::Kind kind) noexcept {
  return is_integer(kind) || kind == Type::Kind::floating;
}
constexpr bool is_scalar(Type::Kind kind) noexcept {
  return is_number(kind) || kind == Type::Kind::boolean || kind == Type::Kind::entity;
}
constexpr bool is_sequence(Type::Kind kind) noexcept {
  return kind == Type::Kind::array || kind == Type::Kind::vector || kind == Type::Kind::optional;
}

/// Of the length that a value starts with.
constexpr std::size_t length_bytes(Type::Kind kind) noexcept {
  if (kind == Type::Kind::string || kind == Type::Kind::vector) return 4;
  return kind == Type::Kind::optional ? 1 : 0;
}

/// With its article.
std::string_view kind_name(Type::Kind kind) noexcept;

/// The same on every platform: a plain `char` is signed.
Type::Kind saved_kind(const Type& type) noexcept;

std::uint32_t array_length(const Type& type) noexcept;

/// Collects the shapes of types, each once, in the order in which they are first needed.
class ShapeList {
 public:
  std::uint32_t add(const Type& type);
  /// Measures them.
  std::vector<SavedShape> take();

 private:
  std::vector<SavedShape> shapes_;
  std::map<const Type*, std::uint32_t> named_;
  std::map<std::tuple<Type::Kind, std::uint32_t, std::uint32_t>, std::uint32_t> unnamed_;
};

/// Checks the value at the start of `bytes`, and gives its size.
std::size_t check_value(std::span<const SavedShape> shapes, std::uint32_t index,
                        std::span<const std::byte> bytes, std::uint32_t depth = 0);

}  // namespace weft::detail
