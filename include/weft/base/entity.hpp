#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string_view>  // The lightest header that declares std::hash.

namespace weft {

/// A handle to an entity. `Entity{}` is null.
class Entity {
 public:
  constexpr Entity() noexcept = default;

  /// Any value is safe to pass to a world: one that it never issued is not alive.
  static constexpr Entity from_bits(std::uint64_t bits) noexcept {
    Entity entity;
    entity.bits_ = bits;
    return entity;
  }
  [[nodiscard]] constexpr std::uint64_t bits() const noexcept { return bits_; }

  /// The slot: small, dense, and reused after the entity is destroyed.
  [[nodiscard]] constexpr std::uint32_t index() const noexcept {
    return static_cast<std::uint32_t>(bits_);
  }
  /// Tells apart the entities that have used one slot. It starts at 1.
  [[nodiscard]] constexpr std::uint32_t generation() const noexcept {
    return static_cast<std::uint32_t>(bits_ >> 32);
  }

  /// False for null; true says nothing about being alive.
  constexpr explicit operator bool() const noexcept { return bits_ != 0; }
  friend constexpr auto operator<=>(Entity, Entity) noexcept = default;

 private:
  std::uint64_t bits_ = 0;
};

/// Writes it as messages do: `3v1` for slot 3 and generation 1, or `null`.
template <class Char, class CharTraits>
std::basic_ostream<Char, CharTraits>& operator<<(std::basic_ostream<Char, CharTraits>& stream,
                                                 Entity entity) {
  if (!entity) return stream << "null";
  // As one item, so that a width applies to all of it and a base to none.
  char text[22] = {};
  char* first = text + sizeof(text) - 1;
  const auto prepend = [&](std::uint32_t number) {
    do {
      *--first = static_cast<char>('0' + number % 10);
      number /= 10;
    } while (number != 0);
  };
  prepend(entity.generation());
  *--first = 'v';
  prepend(entity.index());
  return stream << first;
}

/// A link to an entity that should have a `T`. `T` may be incomplete.
template <class T>
class Ref {
 public:
  constexpr Ref() noexcept = default;
  constexpr explicit Ref(Entity entity) noexcept : entity_(entity) {}

  [[nodiscard]] constexpr Entity entity() const noexcept { return entity_; }

  /// The component in a world or snapshot; null if the entity is dead or lacks it.
  template <class Source>
  [[nodiscard]] auto* find(Source&& source) const {
    return source.template find<T>(entity_);
  }

  friend constexpr auto operator<=>(Ref, Ref) noexcept = default;

 private:
  Entity entity_;
};

namespace detail {

constexpr Entity make_entity(std::uint32_t index, std::uint32_t generation) noexcept {
  return Entity::from_bits(std::uint64_t{generation} << 32 | index);
}

/// A bijection in which every input bit affects every output bit (the SplitMix64 finaliser).
constexpr std::uint64_t mix(std::uint64_t value) noexcept {
  value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9U;
  value = (value ^ (value >> 27)) * 0x94d049bb133111ebU;
  return value ^ (value >> 31);
}

}  // namespace detail
}  // namespace weft

template <>
struct std::hash<weft::Entity> {
  std::size_t operator()(weft::Entity entity) const noexcept {
    return static_cast<std::size_t>(weft::detail::mix(entity.bits()));
  }
};

template <class T>
struct std::hash<weft::Ref<T>> {
  std::size_t operator()(weft::Ref<T> ref) const noexcept {
    return std::hash<weft::Entity>()(ref.entity());
  }
};
