// Ways to name and group systems.
#pragma once

#include <type_traits>

#include "weft/base/type_list.hpp"
#include "weft/query/passes.hpp"

namespace weft {
namespace detail {

template <class... Items>
struct Grouping {
  using ModuleItems = TypeList<Items...>;
  using ModuleConditions = TypeList<>;
};

}  // namespace detail

/// Systems or modules, for `After`, `Before` and `Needs`. A system may be incomplete.
template <class... Items>
struct Systems : detail::Grouping<Items...> {};

/// A group of systems and modules. A system that appears twice counts once, at its first place.
template <class... Items>
struct Module : Systems<Items...> {};

namespace detail {

template <auto Value>
struct Equals {};

template <auto Value, class Group>
struct Conditional : Group {
  using ModuleConditions = TypeList<Equals<Value>>;
};

template <bool Parallel, auto Function, class Parameters>
struct FunctionSystem;
template <auto Function, class... Ps>
struct FunctionSystem<false, Function, TypeList<Ps...>> {
  void each(Ps... arguments) { static_cast<void>(Function(static_cast<Ps&&>(arguments)...)); }
};
template <auto Function, class... Ps>
struct FunctionSystem<true, Function, TypeList<Ps...>> {
  void each(Ps... arguments) const { static_cast<void>(Function(static_cast<Ps&&>(arguments)...)); }
};

template <class Function>
constexpr auto parameters_of() noexcept {
  if constexpr (check_signature<Function>()) {
    return typename FunctionOf<Function>::Parameters{};
  } else {
    return TypeList<>{};
  }
}

}  // namespace detail

/// A module whose systems each run if, at their turn, the resource of `Value`'s type equals it.
/// A system under several `When`s runs if any of them lets it.
template <auto Value, class... Items>
struct When : detail::Conditional<Value, Module<Items...>> {};

/// A system whose `each` is a function, run on the calling thread.
template <auto Function>
struct Fn : detail::FunctionSystem<false, Function,
                                   decltype(detail::parameters_of<decltype(Function)>())> {};

/// A system whose `each` is a function that may run on any thread.
template <auto Function>
struct ParallelFn : detail::FunctionSystem<true, Function,
                                           decltype(detail::parameters_of<decltype(Function)>())> {
};

namespace detail {

/// A system, and the conditions of the `When`s around it.
template <class S, class Conditions>
struct Placed {
  using System = S;
};

template <class Item, class Conditions, class = void>
struct Unpack {
  using Type = TypeList<Placed<Item, Conditions>>;
};

template <class Items, class Conditions>
struct UnpackAll;
template <class... Items, class Conditions>
struct UnpackAll<TypeList<Items...>, Conditions> {
  using Type = Joined<typename Unpack<Items, Conditions>::Type...>;
};

template <class Item>
constexpr auto items_of() noexcept {
  constexpr bool ordered = requires { typename Item::After; } || requires {
    typename Item::Before;
  } || requires { typename Item::Needs; };
  constexpr bool paced =
      requires { Item::every; } || requires { Item::budget; } || requires { Item::calling_thread; };
  static_assert(!ordered && !paced,
                "weft: a module only groups systems; put After, Before, Needs, every, budget and "
                "calling_thread in the systems themselves");
  return typename Item::ModuleItems{};
}

template <class Item, class Conditions>
struct Unpack<Item, Conditions, std::void_t<typename Item::ModuleItems>>
    : UnpackAll<decltype(items_of<Item>()), Joined<Conditions, typename Item::ModuleConditions>> {};

template <class... Items>
using PlacedIn = typename UnpackAll<TypeList<Items...>, TypeList<>>::Type;

template <class... Ps>
TypeList<typename Ps::System...> systems_of(TypeList<Ps...>);

/// Every system in the items, through any modules, with repeats.
template <class... Items>
using SystemsIn = decltype(detail::systems_of(PlacedIn<Items...>{}));

}  // namespace detail
}  // namespace weft
