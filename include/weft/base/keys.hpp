// How an indexed component is hashed and compared: by reflected fields, else by `std::hash` and
// `==`, else by its bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "weft/base/equality.hpp"

namespace weft::detail {

template <class T>
concept HasHash = HasEquals<T> && requires(const T& value) { std::hash<T>{}(value); };

/// Agrees with `same_contents`.
template <class T>
std::uint64_t hash_contents(const T& value) noexcept {
  constexpr Type::Kind kind = kind_of<T>();
  std::uint64_t hash = 1;
  if constexpr (kind == Type::Kind::structure) {
    std::apply(
        [&](auto... fields) { ((hash = mix(hash) + hash_contents(value.*fields.member)), ...); },
        members_of<T>.members);
  } else if constexpr (kind == Type::Kind::optional) {
    if (value) hash = hash_contents(*value);
  } else if constexpr (kind == Type::Kind::array || kind == Type::Kind::vector) {
    for (const auto& element : value) {
      hash = mix(hash) + hash_contents<typename SequenceOf<T>::Element>(element);
    }
  } else if constexpr (kind == Type::Kind::floating) {
    if (!__builtin_isnan(value)) hash = __builtin_bit_cast(std::uint64_t, double{value});
  } else if constexpr (kind == Type::Kind::string) {
    hash = std::hash<std::string_view>{}(value);
  } else if constexpr (kind == Type::Kind::entity) {
    hash = __builtin_bit_cast(std::uint64_t, value);
  } else {
    hash = static_cast<std::uint64_t>(value);
  }
  return hash;
}

template <class T>
std::uint64_t hash_key(const void* value) noexcept {
  constexpr bool by_contents = kind_of<T>() != Type::Kind::opaque;
  static_assert((by_contents || HasHash<T> || std::has_unique_object_representations_v<T>) &&
                    !std::is_empty_v<T> && !is_unversioned<T> && !in_lanes<T>,
                "weft: an indexed component needs table or sparse storage, and a value that can be "
                "hashed: give it WEFT_REFLECT, or std::hash and ==");
  if constexpr (by_contents) {
    return hash_contents(*static_cast<const T*>(value));
  } else if constexpr (HasHash<T>) {
    return std::hash<T>{}(*static_cast<const T*>(value));
  } else {
    return std::hash<std::string_view>{}({static_cast<const char*>(value), sizeof(T)});
  }
}

template <class T>
bool same_key(const void* a, const void* b) noexcept {
  if constexpr (kind_of<T>() != Type::Kind::opaque) {
    return same_contents(*static_cast<const T*>(a), *static_cast<const T*>(b));
  } else if constexpr (HasHash<T>) {
    return *static_cast<const T*>(a) == *static_cast<const T*>(b);
  } else {
    return std::memcmp(a, b, sizeof(T)) == 0;
  }
}

}  // namespace weft::detail
