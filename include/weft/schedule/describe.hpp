// From a system's type to its `SystemInfo`.
#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

#include "weft/schedule/system_info.hpp"
#include "weft/schedule/system_traits.hpp"

namespace weft::detail {

template <class... Ps>
constexpr bool are_plain_rows(TypeList<Ps...> /*parameters*/) noexcept {
  return ((std::is_void_v<typename Parameter<Ps>::Component> ||
           std::is_trivially_copyable_v<typename Parameter<Ps>::Component>) &&
          ...);
}

template <class S>
struct SystemBody {
  using Function = std::conditional_t<SystemTraits<S>::any_thread, const S, S>;
  using Result = typename SystemTraits<S>::Reduction;
  static constexpr bool sealed = SystemTraits<S>::any_thread;
  static constexpr bool constant = sealed;
  static constexpr bool small = sealed && are_plain_rows(typename EachOf<S>::Parameters{});

  template <class... Arguments>
  WEFT_INLINE static Result call(Function& system, Arguments&&... arguments) {
    return static_cast<Result>(system.each(std::forward<Arguments>(arguments)...));
  }

  template <class R>
  WEFT_INLINE static void reduce(Function& system, R& folded, R&& next) {  // NOLINT(*-std-forward)
    folded = system.reduce(std::move(folded), static_cast<R&&>(next));
  }
};

template <class S, Member Which, class... Arguments>
WEFT_INLINE decltype(auto) invoke_member(S& system, Arguments&&... arguments) {
  if constexpr (Which == member_enabled) {
    return system.enabled(std::forward<Arguments>(arguments)...);
  } else if constexpr (Which == member_init) {
    return system.init(std::forward<Arguments>(arguments)...);
  } else if constexpr (Which == member_start) {
    return system.start(std::forward<Arguments>(arguments)...);
  } else {
    return system.finish(std::forward<Arguments>(arguments)...);
  }
}

template <class S, Member Which, class Parameters,
          class Indices = std::make_index_sequence<Parameters::size>>
struct MemberCall;

template <class S, Member Which, class... Ps, std::size_t... Is>
struct MemberCall<S, Which, TypeList<Ps...>, std::index_sequence<Is...>> {
  template <class... First>
  static decltype(auto) invoke(const Scope& scope, [[maybe_unused]] const Word* segment,
                               First&&... first) {
    return invoke_member<S, Which>(
        *static_cast<S*>(scope.function), std::forward<First>(first)...,
        lvalue(Parameter<Ps>::at(
            Parameter<Ps>::template open<false>(scope, segment, Shape<Ps...>::table.places[Is]), 0,
            scope))...);
  }

  static bool call(const Scope& scope, const Word* segment, [[maybe_unused]] void* reduction) {
    using Finish = typename SystemTraits<S>::Finish;
    if constexpr (Which == member_finish && Finish::takes) {
      using Reduction = typename SystemTraits<S>::Reduction;
      Reduction result =
          reduction != nullptr ? std::move(*static_cast<Reduction*>(reduction)) : Reduction{};
      invoke(scope, segment, static_cast<typename Finish::Argument&&>(result));
    } else if constexpr (Which == member_enabled ||
                         (Which == member_start && !std::is_void_v<typename StartOf<S>::Result>)) {
      return static_cast<bool>(invoke(scope, segment));
    } else {
      invoke(scope, segment);
    }
    return true;
  }
};

template <class S, Member Which, class Found, class Parameters = typename Found::Parameters>
constexpr MemberInfo describe_member() noexcept {
  if constexpr (exists<Found>) {
    return {&ShapeOf<Parameters>::signature, !Found::is_const,
            &MemberCall<S, Which, Parameters>::call};
  } else {
    return {};
  }
}

template <class... Ss>
inline constexpr const TypeName* name_list[sizeof...(Ss) + 1] = {&type_name<Ss>..., nullptr};

template <class... Ss>
constexpr std::span<const TypeName* const> names_of(TypeList<Ss...> /*systems*/) noexcept {
  return {name_list<Ss...>, sizeof...(Ss)};
}

template <class S>
void install_system_hooks(WorldHead& world) {
  install_hooks_of<S>(world, type_info<S>, &SystemTraits<S>::EachShape::signature);
}

template <class S>
inline constexpr bool rebuilds_grid = false;

template <class S>
constexpr SystemInfo describe_system() noexcept {
  SystemInfo info;
  if constexpr (check_system<S>()) {
    using Traits = SystemTraits<S>;
    using Reduction = typename Traits::Reduction;
    info.type = &type_info<S>;
    info.rebuilds_grid = rebuilds_grid<S>;
    if constexpr (!is_tag<S> && std::is_default_constructible_v<S>) {
      info.make_state = [](World& world) { world.emplace_resource<S>(); };
    }
    if constexpr (DeclaresHooks<S>) info.install_hooks = &install_system_hooks<S>;
    info.members[member_enabled] = describe_member<S, member_enabled, EnabledOf<S>>();
    info.members[member_init] = describe_member<S, member_init, InitOf<S>>();
    info.members[member_start] = describe_member<S, member_start, StartOf<S>>();
    info.members[member_finish] =
        describe_member<S, member_finish, FinishOf<S>, typename Traits::Finish::Type>();
    if constexpr (exists<EachOf<S>>) {
      info.members[member_each] = {&Traits::EachShape::signature,
                                   !EachOf<S>::is_const || !ReduceOf<S>::is_const};
      info.kernels = Loop<SystemBody<S>, typename Traits::EachShape,
                          typename Traits::EachParameters>::kernels();
      info.any_thread = Traits::any_thread;
    }
    if constexpr (exists<ReduceOf<S>>) {
      info.reduction = {lifetime_of<Reduction, false>(), [](void* state, void* into, void* next) {
                          SystemBody<S>::reduce(*static_cast<S*>(state),
                                                *static_cast<Reduction*>(into),
                                                std::move(*static_cast<Reduction*>(next)));
                        }};
      info.reduction.contents = &type_of<Reduction>;
    }
    info.after = names_of(typename Traits::After{});
    info.before = names_of(typename Traits::Before{});
    info.needs = names_of(typename Traits::Needs{});
    if constexpr (HasEvery<S>) info.every = static_cast<std::uint64_t>(S::every);
    if constexpr (HasBudget<S>) info.budget = static_cast<std::size_t>(S::budget);
  }
  return info;
}

template <class S>
inline constexpr SystemInfo system_info = describe_system<S>();

template <auto Value>
bool resource_equals(void* resource) noexcept {
  static_assert(std::is_enum_v<decltype(Value)>, "weft: When takes a value of an enum type first");
  return *value_in<decltype(Value)>(resource) == Value;
}

template <class Conditions>
struct ConditionList;
template <auto... Values>
struct ConditionList<TypeList<Equals<Values>...>> {
  static constexpr Condition all[sizeof...(Values) + 1] = {
      {&type_info<decltype(Values)>, &resource_equals<Values>}..., {}};
};

template <class Placements>
struct EntryList;
template <class... Ss, class... Conditions>
struct EntryList<TypeList<Placed<Ss, Conditions>...>> {
  static constexpr Entry all[sizeof...(Ss) + 1] = {
      {&system_info<Ss>, {ConditionList<Conditions>::all, Conditions::size}}..., {}};
  static constexpr std::span<const Entry> entries{all, sizeof...(Ss)};
};

template <class... Items>
inline constexpr std::span<const Entry> entries_of = EntryList<PlacedIn<Items...>>::entries;

}  // namespace weft::detail
