// Finding a system's members, and checking each against where it stands.
#pragma once

#include <cstddef>
#include <type_traits>

#include "weft/query/query.hpp"
#include "weft/schedule/module.hpp"

namespace weft::detail {

struct NoMember : FunctionType<void, true> {};

/// A name that is ambiguous in `Both<S>` is declared by `S`, whether or not it can be used.
struct MemberNames {
  int enabled, init, start, each, reduce, finish, every, calling_thread, After, Before, Needs;
};
template <class S>
struct Both : S, MemberNames {};

template <class S>
using Probe = std::conditional_t<std::is_class_v<S> && !std::is_final_v<S>, Both<S>, MemberNames>;

#define WEFT_FIND_MEMBER(Alias, name)                                             \
  template <class S>                                                              \
  constexpr auto find_##name() noexcept {                                         \
    if constexpr (requires { detail::function_type(&S::name); }) {                \
      return decltype(detail::function_type(&S::name)){};                         \
    } else {                                                                      \
      static_assert(                                                              \
          requires { &Probe<S>::name; } || requires(S& system) { &system.name; }, \
          "weft: a system's " #name                                               \
          " must be one public function with no auto "                            \
          "parameters, since its signature says what it accesses");               \
      return NoMember{};                                                          \
    }                                                                             \
  }                                                                               \
  template <class S>                                                              \
  using Alias = decltype(find_##name<S>())

WEFT_FIND_MEMBER(EnabledOf, enabled);
WEFT_FIND_MEMBER(InitOf, init);
WEFT_FIND_MEMBER(StartOf, start);
WEFT_FIND_MEMBER(EachOf, each);
WEFT_FIND_MEMBER(ReduceOf, reduce);
WEFT_FIND_MEMBER(FinishOf, finish);
#undef WEFT_FIND_MEMBER

template <class Found>
inline constexpr bool exists = !std::is_same_v<Found, NoMember>;

/// `finish`'s parameters, less the reduction if it takes one.
template <class Reduction, class Parameters>
struct AfterReduction {
  static constexpr bool takes = false;
  using Type = Parameters;
};
template <class Reduction, class First, class... Rest>
  requires std::is_same_v<std::remove_cvref_t<First>, Reduction>
struct AfterReduction<Reduction, TypeList<First, Rest...>> {
  static constexpr bool takes = true;
  using Argument = First;
  using Type = TypeList<Rest...>;
};

template <class S>
constexpr auto find_after() noexcept {
  if constexpr (requires { typename S::After; })
    return SystemsIn<typename S::After>{};
  else
    return TypeList<>{};
}
template <class S>
constexpr auto find_before() noexcept {
  if constexpr (requires { typename S::Before; })
    return SystemsIn<typename S::Before>{};
  else
    return TypeList<>{};
}
template <class S>
constexpr auto find_needs() noexcept {
  if constexpr (requires { typename S::Needs; })
    return SystemsIn<typename S::Needs>{};
  else
    return TypeList<>{};
}

template <class Pointer>
concept OfInstances = std::is_member_pointer_v<Pointer>;
template <class S>
concept HasEvery = requires { S::every; } && !requires {
  { &S::every } -> OfInstances;
};
template <class S>
concept HasBudget = requires { S::budget; } && !requires {
  { &S::budget } -> OfInstances;
};
template <class S>
concept HasCallingThread = requires { S::calling_thread; } && !requires {
  { &S::calling_thread } -> OfInstances;
};

template <class S>
constexpr bool wants_calling_thread() noexcept {
  if constexpr (HasCallingThread<S>) return S::calling_thread;
  return false;
}

template <class S>
struct SystemTraits {
  using Reduction = std::remove_cvref_t<typename ReduceOf<S>::Result>;
  using Finish = AfterReduction<Reduction, typename FinishOf<S>::Parameters>;
  using EachParameters = typename EachOf<S>::Parameters;
  using EachShape = ShapeOf<EachParameters>;
  using Parameters = Joined<typename EnabledOf<S>::Parameters, typename InitOf<S>::Parameters,
                            typename StartOf<S>::Parameters, EachParameters, typename Finish::Type>;
  using After = decltype(find_after<S>());
  using Before = decltype(find_before<S>());
  using Needs = decltype(find_needs<S>());

  static constexpr bool any_thread = EachOf<S>::is_const && !wants_calling_thread<S>();
};

template <class S, class Parameters>
constexpr bool check_member() noexcept {
  using Whole = ShapeOf<Parameters>;
  static_assert(!Whole::valid || !Whole::signature.per_row,
                "weft: only a system's each sees rows, so enabled, init, start and finish cannot "
                "take components, Entity or filters; take a Query or Res instead");
  return check_shape<Whole>() && !Whole::signature.per_row;
}

template <class S>
constexpr bool check_system_each() noexcept {
  using Traits = SystemTraits<S>;
  constexpr Signature signature = Traits::EachShape::signature;
  constexpr bool races = Traits::any_thread && signature.writes_resources;
  static_assert(!races,
                "weft: a const each may run on any thread, so it cannot take Res<T>; take "
                "Res<const T>, write the resource in finish, or make each non-const");
  constexpr bool returns = !std::is_void_v<typename EachOf<S>::Result>;
  static_assert(
      returns == exists<ReduceOf<S>>,
      "weft: an each that returns a value needs a reduce, and a reduce needs such an each");
  constexpr bool folds = !Traits::any_thread || ReduceOf<S>::is_const;
  static_assert(folds, "weft: the reduce of a const each may run on any thread; make it const");
  if constexpr (!signature.per_row && !Traits::any_thread) {
    return check_shape<typename Traits::EachShape>() && returns == exists<ReduceOf<S>>;
  } else {
    return check_each<typename Traits::EachParameters, typename Traits::EachShape>() && !races &&
           folds && returns == exists<ReduceOf<S>>;
  }
}

/// An option that cannot be read would otherwise be ignored.
template <class S>
constexpr void check_options() noexcept {
  static_assert((HasEvery<S> || requires { &Probe<S>::every; }) &&
                    (HasCallingThread<S> || requires { &Probe<S>::calling_thread; }) &&
                    (HasBudget<S> || !requires { S::budget; }),
                "weft: a system's every, budget and calling_thread must be public and static "
                "constexpr; give a field another name");
  static_assert(
      (requires { typename S::After; } || requires { &Probe<S>::After; }) &&
          (requires { typename S::Before; } || requires { &Probe<S>::Before; }) &&
          (requires { typename S::Needs; } || requires { &Probe<S>::Needs; }) &&
          !requires { typename S::after; } && !requires { typename S::before; } &&
          !requires { typename S::needs; },
      "weft: a system's order is a public `using After = weft::Systems<...>;`, or Before or Needs");
  if constexpr (HasEvery<S>) {
    static_assert(S::every >= 1, "weft: a system's every must be at least 1");
  }
  if constexpr (HasBudget<S>) {
    static_assert(S::budget >= 1, "weft: a system's budget must be at least 1");
  }
}

template <class S>
constexpr bool check_system() noexcept {
  constexpr bool has_members = exists<EnabledOf<S>> || exists<InitOf<S>> || exists<StartOf<S>> ||
                               exists<EachOf<S>> || exists<FinishOf<S>> || DeclaresHooks<S>;
  constexpr bool has_names = !requires {
    &Probe<S>::enabled, &Probe<S>::init, &Probe<S>::start, &Probe<S>::each, &Probe<S>::finish;
  };
  static_assert(has_members || has_names,
                "weft: this type is not a system; give it each, start, finish, init or enabled, or "
                "wrap a function in Fn<f>");
  constexpr bool answers =
      !exists<EnabledOf<S>> || std::is_same_v<typename EnabledOf<S>::Result, bool>;
  static_assert(answers, "weft: a system's enabled must return bool");
  check_options<S>();
  return has_members && answers && check_member<S, typename EnabledOf<S>::Parameters>() &&
         check_member<S, typename InitOf<S>::Parameters>() &&
         check_member<S, typename StartOf<S>::Parameters>() && check_system_each<S>() &&
         check_member<S, typename SystemTraits<S>::Finish::Type>();
}

}  // namespace weft::detail
