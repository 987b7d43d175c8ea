// The components that the library itself gives a meaning.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "weft/base/random.hpp"
#include "weft/base/reflect.hpp"
#include "weft/base/type_info.hpp"

namespace weft {

/// A model for `instantiate`. Its entity matches only queries that name this tag.
struct Prefab {};

/// Its entity matches only queries that name this tag.
struct Disabled {};

/// For `entity_with` and paths. Several entities may have the same.
struct Name {
  std::string text;

  bool operator==(const Name&) const = default;
};

/// An id that means the same in every world. No two entities of one world have the same.
struct Uuid {
  std::uint64_t high = 0;
  std::uint64_t low = 0;

  /// Of version 4. It is only as unique as the stream, so give each machine its own seed.
  [[nodiscard]] static Uuid random(Random& stream) noexcept;
  /// From 32 hexadecimal digits in groups of 8-4-4-4-12. Empty for any other text.
  [[nodiscard]] static std::optional<Uuid> parse(std::string_view text) noexcept;
  [[nodiscard]] std::string text() const;

  friend constexpr auto operator<=>(Uuid, Uuid) noexcept = default;
};

WEFT_REFLECT(weft::Prefab);
WEFT_REFLECT(weft::Disabled);
WEFT_REFLECT(weft::Name, text);
WEFT_REFLECT(weft::Uuid, high, low);

template <>
struct Traits<Name> {
  static constexpr auto storage = Storage::sparse;
  static constexpr auto index = Index::shared;
};

template <>
struct Traits<Uuid> {
  static constexpr auto storage = Storage::sparse;
  static constexpr auto index = Index::unique;
};

namespace detail {

template <>
inline constexpr Duty duty_of<Prefab> = duty_prefab;
template <>
inline constexpr Duty duty_of<Disabled> = duty_disabled;

}  // namespace detail
}  // namespace weft
