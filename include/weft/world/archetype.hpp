#pragma once

#include <type_traits>

#include "weft/base/type_list.hpp"

namespace weft {
namespace detail {

struct ArchetypeBase {};

template <class T>
inline constexpr bool is_archetype = std::is_base_of_v<ArchetypeBase, T>;

/// The component that a filter or `has` looks for when it is given a `T`.
template <class T>
struct StandIn {
  using Type = T;
};
template <class T>
using Sought = typename StandIn<std::remove_const_t<T>>::Type;

template <class Kept, class... Ts>
struct WithoutRepeats {
  using Type = Kept;
};
template <class... Kept, class T, class... Ts>
struct WithoutRepeats<TypeList<Kept...>, T, Ts...>
    : WithoutRepeats<
          std::conditional_t<(__is_same(T, Kept) || ...), TypeList<Kept...>, TypeList<Kept..., T>>,
          Ts...> {};

template <class List>
struct Distinct;
template <class... Ts>
struct Distinct<TypeList<Ts...>> : WithoutRepeats<TypeList<>, Ts...> {};

template <class T, bool = is_archetype<T>>
struct Expand {
  using Type = TypeList<std::remove_const_t<T>>;
};
template <class T>
struct Expand<T, true> {
  using Type = typename T::Components;
};

/// The components that `Ts` name, through any archetypes among them, each once.
template <class... Ts>
using ComponentsOf = typename Distinct<Joined<typename Expand<Ts>::Type...>>::Type;

template <class... Ts, class List>
constexpr bool is_subset(TypeList<Ts...> /*part*/, List /*whole*/) noexcept {
  return (is_in<Ts, List> && ...);
}

}  // namespace detail

/// A named set of components or other archetypes. `spawn<A>(overrides...)` makes an entity with
/// all of them, and as a parameter or term it matches entities that have all of them.
template <class... Ts>
struct Archetype : detail::ArchetypeBase {
  using Components = detail::ComponentsOf<Ts...>;

  /// Whether every component that `Parts` name is one of these.
  template <class... Parts>
  static constexpr bool contains =
      detail::is_subset(detail::ComponentsOf<Parts...>{}, Components{});
};

}  // namespace weft
