// What each kind of parameter means: its terms, and how a loop makes its argument.
//
// `open` runs once for a segment and gives a pointer, from which `at` makes each row's argument.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "weft/base/random.hpp"
#include "weft/query/parameters.hpp"
#include "weft/query/signature.hpp"
#include "weft/world/archetype.hpp"
#include "weft/world/commands.hpp"

namespace weft::detail {

/// Where a parameter's first term is, and its column or tape.
struct Place {
  std::uint8_t term = 0;
  std::uint8_t slot = no_slot;
};

template <class T>
constexpr Term term_for(Role role, Touch access = Touch::filter) noexcept {
  using Plain = std::remove_const_t<T>;
  return {role, access, &type_info<Plain>, storage_of<Plain>};
}

template <class T>
inline constexpr Touch access_to = std::is_const_v<T> ? Touch::read : Touch::write;

/// Reported from one place, so that a mistake gives a single error.
enum class Mistake : std::uint8_t {
  no_mistake,
  by_value,
  empty_any_of,
  archetype_in_filter,
  no_effect
};

struct AnyParameter {
  static constexpr Mistake mistake = Mistake::no_mistake;
  static constexpr bool carries_data = false;  ///< It is in a range-for's tuple.
  using Component = void;                      ///< That it reads or writes in the row.
  using Watched = TypeList<>;                  ///< Components whose changes it sees in other rows.
  using Distant = TypeList<>;                  ///< Components that it reads in other rows.
  template <bool Gathered>
  WEFT_INLINE static void* open(const Scope& /*scope*/, const Word* /*segment*/, Place /*place*/) {
    return nullptr;
  }
};

/// A parameter with a column of `T`.
template <class T>
struct ColumnParameter : AnyParameter {
  static constexpr bool carries_data = true;
  using Element = T;
  template <bool Gathered>
  WEFT_INLINE static auto* open(const Scope& /*scope*/, const Word* segment, Place place) {
    return static_cast<std::conditional_t<Gathered, Batch, T>*>(
        segment[segment_head + place.slot].pointer);
  }
  WEFT_INLINE static T* address(T* column, std::size_t row) {
    return is_tag<std::remove_const_t<T>> ? column : column + row;
  }
  WEFT_INLINE static T* address(Batch* column, std::size_t row) {
    return static_cast<T*>(column->values[row]);
  }
};

template <class T>
struct RequiredParameter : ColumnParameter<T> {
  using Component = std::remove_const_t<T>;
  using Value = T&;
  static constexpr Term terms[1] = {term_for<T>(Role::required, access_to<T>)};
  WEFT_INLINE static T& at(auto* column, std::size_t row, const Scope& /*scope*/) {
    return *ColumnParameter<T>::address(column, row);
  }
};

template <class T>
struct OptionalParameter : ColumnParameter<T> {
  using Component = std::remove_const_t<T>;
  using Value = T*;
  static constexpr Term terms[1] = {term_for<T>(Role::optional, access_to<T>)};
  WEFT_INLINE static T* at(auto* column, std::size_t row, const Scope& /*scope*/) {
    return column == nullptr ? nullptr : ColumnParameter<T>::address(column, row);
  }
};

template <class Filter, Role Kind, class List>
struct FilterParameter;
template <class Filter, Role Kind, class... Ts>
struct FilterParameter<Filter, Kind, TypeList<Ts...>> : AnyParameter {
  static constexpr Term terms[sizeof...(Ts)] = {term_for<Ts>(Kind)...};
  WEFT_INLINE static Filter at(void* /*none*/, std::size_t /*row*/, const Scope& /*scope*/) {
    return {};
  }
};
template <class Filter, Role Kind>
struct FilterParameter<Filter, Kind, TypeList<>> : AnyParameter {
  static constexpr Mistake mistake =
      Kind == Role::any_of ? Mistake::empty_any_of : Mistake::no_mistake;
  static constexpr Term terms[1] = {{Role::entity}};
  static Filter at(void* /*none*/, std::size_t /*row*/, const Scope& /*scope*/) { return {}; }
};

template <Mistake Which>
struct MistakenParameter : AnyParameter {
  static constexpr Mistake mistake = Which;
  static constexpr Term terms[1] = {{}};
};

/// `Bare` is the parameter less its reference and const.
template <class Bare, class Spelled>
struct ParameterOf : std::conditional_t<std::is_lvalue_reference_v<Spelled>,
                                        RequiredParameter<std::remove_reference_t<Spelled>>,
                                        MistakenParameter<Mistake::by_value>> {};

template <class Spelled>
using Parameter = ParameterOf<std::remove_cvref_t<Spelled>, Spelled>;

template <class Bare, class Spelled>
  requires is_archetype<Bare>
struct ParameterOf<Bare, Spelled>
    : FilterParameter<Bare, Role::required, typename Bare::Components> {};

template <class T, class Spelled>
struct ParameterOf<T*, Spelled> : OptionalParameter<T> {};

template <class Spelled>
struct ParameterOf<Entity, Spelled> : ColumnParameter<const Entity> {
  using Value = Entity;
  static constexpr Term terms[1] = {{Role::entity, Touch::read}};
  WEFT_INLINE static Entity at(auto* column, std::size_t row, const Scope& /*scope*/) {
    return *address(column, row);
  }
};

template <class T, class Spelled>
struct ParameterOf<Mut<T>, Spelled> : ColumnParameter<T> {
  using Component = T;
  using Value = Mut<T>;
  static constexpr Term terms[1] = {term_for<T>(Role::required, Touch::on_demand)};
  WEFT_INLINE static Mut<T> at(Batch* column, std::size_t row, const Scope& /*scope*/) {
    return {*ColumnParameter<T>::address(column, row), column->written[row]};
  }
};

template <class... Ts, class Spelled>
struct ParameterOf<With<Ts...>, Spelled>
    : FilterParameter<With<Ts...>, Role::required, ComponentsOf<Ts...>> {};

template <class Filter, Role Kind, class... Ts>
using ComponentFilter =
    std::conditional_t<(is_archetype<Ts> || ...), MistakenParameter<Mistake::archetype_in_filter>,
                       FilterParameter<Filter, Kind, TypeList<Ts...>>>;
template <class... Ts, class Spelled>
struct ParameterOf<Without<Ts...>, Spelled>
    : ComponentFilter<Without<Ts...>, Role::excluded, Ts...> {};
template <class... Ts, class Spelled>
struct ParameterOf<AnyOf<Ts...>, Spelled> : ComponentFilter<AnyOf<Ts...>, Role::any_of, Ts...> {};
template <class T, class Spelled>
struct ParameterOf<Added<T>, Spelled> : ComponentFilter<Added<T>, Role::added, T> {};
template <class T, class Spelled>
struct ParameterOf<Changed<T>, Spelled> : ComponentFilter<Changed<T>, Role::changed, T> {};

/// A query's term, when a function's own parameters carry the data.
template <class Spelled>
struct Restriction {};
template <class Spelled>
struct ParameterOf<Restriction<Spelled>, Restriction<Spelled>> : AnyParameter {
  static constexpr Mistake mistake = Parameter<Spelled>::mistake;
  static constexpr auto& terms = Parameter<Spelled>::terms;
};
template <class Spelled>
inline constexpr bool is_restriction = false;
template <class Spelled>
inline constexpr bool is_restriction<Restriction<Spelled>> = true;

template <class T, class Spelled>
struct ParameterOf<Res<T>, Spelled> : AnyParameter {
  static constexpr Term terms[1] = {term_for<T>(Role::resource, access_to<T>)};
  template <bool Gathered>
  WEFT_INLINE static T* open(const Scope& scope, const Word* /*segment*/, Place place) {
    return value_in<T>(scope.stores[place.term]->resource.page);
  }
  WEFT_INLINE static Res<T> at(T* value, std::size_t /*row*/, const Scope& /*scope*/) {
    return Res<T>(*value);
  }
};

struct StoreParameter : AnyParameter {
  template <bool Gathered>
  WEFT_INLINE static const Store* open(const Scope& scope, const Word* /*segment*/, Place place) {
    return scope.stores[place.term];
  }
};

WEFT_INLINE const PageMap& values_at_start(const Store& store) noexcept {
  return store.pinned.pages != nullptr ? store.pinned : store.values;
}

template <class T, class Spelled>
struct ParameterOf<Lookup<T>, Spelled> : StoreParameter {
  using Distant = TypeList<std::remove_const_t<T>>;
  static constexpr Term terms[1] = {term_for<T>(Role::lookup, Touch::read)};
  WEFT_INLINE static Lookup<T> at(const Store* store, std::size_t /*row*/, const Scope& scope) {
    return {*scope.source.state, store, store == nullptr ? nullptr : &values_at_start(*store)};
  }
};

template <class E>
WEFT_INLINE std::span<const E> events_in(const List& list) noexcept {
  return {list.as<const E>(), list.size};
}

template <class E, class Spelled>
struct ParameterOf<In<E>, Spelled> : StoreParameter {
  static_assert(check_event<E>());
  static constexpr Term terms[1] = {term_for<E>(Role::events_in, Touch::read)};
  WEFT_INLINE static In<E> at(const Store* store, std::size_t /*row*/, const Scope& scope) {
    return In<E>(events_in<E>(scope.within ? store->last_events : store->events));
  }
};

template <class E, class Spelled>
struct ParameterOf<Delayed<E>, Spelled> : StoreParameter {
  static_assert(check_event<E>());
  static constexpr Term terms[1] = {term_for<E>(Role::events_delayed, Touch::read)};
  WEFT_INLINE static Delayed<E> at(const Store* store, std::size_t /*row*/,
                                   const Scope& /*scope*/) {
    return Delayed<E>(events_in<E>(store->last_events));
  }
};

template <class Writer>
struct TapeParameter : AnyParameter {
  template <bool Gathered>
  WEFT_INLINE static Tape* open(const Scope& scope, const Word* /*segment*/, Place place) {
    return scope.tapes + place.slot;
  }
  WEFT_INLINE static Writer at(Tape* tape, std::size_t /*row*/, const Scope& /*scope*/) {
    return Writer(*tape);
  }
};

template <class Spelled>
struct ParameterOf<Commands, Spelled> : TapeParameter<Commands> {
  static constexpr Term terms[1] = {{Role::commands}};
};

template <class E, class Spelled>
struct ParameterOf<Out<E>, Spelled> : TapeParameter<Out<E>> {
  static_assert(check_event<E>());
  static constexpr Term terms[1] = {term_for<E>(Role::events_out)};
};

template <class T, class Effect = typename Effects<T>::Effect>
inline constexpr EffectInfo effect_info{
    lifetime_of<Sent<Effect>, false>(), lifetime_of<Effect, false>(),
    [](void* effect, void* sent) noexcept {
      move_value<Effect>(effect, &static_cast<Sent<Effect>*>(sent)->effect);
    },
    lifetime_of<T, false>(),
    [](void* component, const void* effects, std::size_t count, void* old) {
      T* value = value_in<T>(component);
      T result = EffectRules<T>::apply(
          std::as_const(*value),
          std::span<const Effect>(static_cast<const Effect*>(effects), count));
      if (old != nullptr) move_value<T>(old, value);
      value->~T();
      move_value<T>(value, &result);
    }};

template <class T, class Spelled>
struct ParameterOf<Effects<T>, Spelled> : MistakenParameter<Mistake::no_effect> {};

template <class T, class Spelled>
  requires HasEffect<T>
struct ParameterOf<Effects<T>, Spelled> : TapeParameter<Effects<T>> {
  static constexpr Term terms[1] = {{Role::effects, Touch::filter, &type_info<T>, storage_of<T>,
                                     no_slot, 0, nullptr, &effect_info<T>}};
};

template <class Spelled>
struct ParameterOf<Tick, Spelled> : AnyParameter {
  static constexpr Term terms[1] = {{}};
  WEFT_INLINE static Tick at(void* /*none*/, std::size_t /*row*/, const Scope& scope) {
    return {scope.source.state->tick};
  }
};

template <class Spelled>
struct ParameterOf<Random, Spelled> : ColumnParameter<const Entity> {
  static constexpr bool carries_data = false;
  static constexpr Term terms[1] = {{Role::random, Touch::read}};
  WEFT_INLINE static Random at(auto* column, std::size_t row, const Scope& scope) {
    const State& state = *scope.source.state;
    return Random(mix(mix(mix(~state.seed) + state.tick) + scope.source.place) ^
                  address(column, row)->bits());
  }
};

template <class Spelled>
struct ParameterOf<World, Spelled> : AnyParameter {
  static constexpr Term terms[1] = {{Role::world}};
  static World& at(void* /*none*/, std::size_t /*row*/, const Scope& scope) {
    return *scope.source.world->owner;
  }
};

template <class Spelled>
struct ParameterOf<Executor, Spelled> : AnyParameter {
  static constexpr Term terms[1] = {{Role::executor}};
  static Executor& at(void* /*none*/, std::size_t /*row*/, const Scope& scope) {
    return *scope.executor;
  }
};

}  // namespace weft::detail
