// The parameters that reach past the row: resources, lookups, events, outputs and the world.
#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

#include "weft/base/random.hpp"
#include "weft/query/terms.hpp"
#include "weft/world/commands.hpp"

namespace weft::detail {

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

template <class T, class Effect>
WEFT_INLINE void apply_effects(void* component, const void* effects, std::size_t count, void* old) {
  T* value = value_in<T>(component);
  T result = EffectRules<T>::apply(
      std::as_const(*value), std::span<const Effect>(static_cast<const Effect*>(effects), count));
  if (old != nullptr) move_value<T>(old, value);
  value->~T();
  move_value<T>(value, &result);
}

template <class T, class Effect = typename Effects<T>::Effect>
inline constexpr EffectInfo effect_info{
    lifetime_of<Sent<Effect>, false>(),
    lifetime_of<Effect, false>(),
    [](void* effect, void* sent) noexcept {
      move_value<Effect>(effect, &static_cast<Sent<Effect>*>(sent)->effect);
    },
    lifetime_of<T, false>(),
    [](void* component, const void* effects, std::size_t count, void* old) {
      if constexpr (in_lanes<T>) {
        alignas(T) std::byte whole[sizeof(T)];
        load_lanes<T>(whole, component);
        apply_effects<T, Effect>(whole, effects, count, old);
        store_lanes<T>(component, whole);
      } else {
        apply_effects<T, Effect>(component, effects, count, old);
      }
    },
    &type_of<Effect>};

template <class T, class Spelled>
struct ParameterOf<Effects<T>, Spelled> : MistakenParameter<Mistake::no_effect> {};

template <class T, class Spelled>
  requires AppliesEffects<T>
struct ParameterOf<Effects<T>, Spelled> : TapeParameter<Effects<T>> {
  static constexpr Mistake mistake = is_indexed<T> ? Mistake::indexed_write : Mistake::no_mistake;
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
                  identity_of(scope.source.world, *address(column, row)));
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
