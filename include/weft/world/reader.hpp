#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "weft/base/value.hpp"
#include "weft/world/head.hpp"
#include "weft/world/navigator.hpp"

namespace weft {

template <class... Terms>
class Query;
template <class T>
class Lookup;

namespace detail {

// Defined by the query layer.
template <class Function>
struct Passes;
template <class... Terms>
struct Selection;

std::vector<ConstValue> components_of(const State& state, Entity entity);
/// The store of the entity's component with this name. Fails if there is none, or more than one.
const Store& find_by_name(const State& state, Entity entity, std::string_view name);
ConstValue read_value(const State& state, const Store& store, Entity entity) noexcept;
std::string describe(const State& state, Entity entity);

/// The reading members of `World` and `Snapshot`. Any number of threads may call them at once.
template <class Derived>
class Reader : public Navigation<Reader<Derived>> {
 public:
  [[nodiscard]] bool alive(Entity entity) const noexcept {
    return find_slot(state(), entity) != nullptr;
  }

  /// False if the entity is not alive.
  template <class... Ts>
  [[nodiscard]] bool has(Entity entity) const noexcept {
    return has_all(entity, ComponentsOf<Ts...>{});
  }

  [[nodiscard]] std::size_t size() const noexcept { return state().alive; }

  /// How many entities match: `Terms` are components, archetypes and filters.
  template <class... Terms>
  [[nodiscard]] std::size_t count() const {
    return Selection<Terms...>::count(self().source());
  }

  /// Null if the entity is dead or lacks the component.
  template <class T>
  [[nodiscard]] WEFT_INLINE const T* find(Entity entity) const noexcept {
    check_addressable<T>();
    return static_cast<const T*>(stored<std::remove_const_t<T>>(entity));
  }

  /// Throws if the entity is dead or lacks the component.
  template <class T>
  [[nodiscard]] WEFT_INLINE const T& get(Entity entity) const {
    const T* value = find<T>(entity);
    if (value == nullptr) fail_absent(state(), entity, type_info<std::remove_const_t<T>>);
    return *value;
  }

  /// A copy of the component, in any storage.
  template <class T>
  [[nodiscard]] std::remove_const_t<T> value(Entity entity) const {
    if constexpr (in_lanes<T>) {
      using Plain = std::remove_const_t<T>;
      const void* row = stored<Plain>(entity);
      if (row == nullptr) fail_absent(state(), entity, type_info<Plain>);
      return from_lanes<Plain>(row);
    } else {
      return get<T>(entity);
    }
  }

  /// `find` for many entities at once, with their cache misses overlapped.
  template <class T>
  void find_many(std::span<const Entity> entities, std::span<const T*> found) const {
    check_addressable<T>();
    detail::find_many(state(), type_info<std::remove_const_t<T>>, entities,
                      reinterpret_cast<const void**>(found.data()), found.size());
  }

  /// For many reads of one type. It is valid until the next structural change or `restore`.
  template <class T>
  [[nodiscard]] Lookup<T> lookup() const noexcept {
    const Store* store = self().template store<std::remove_const_t<T>>();
    return Lookup<T>(state(), store, store == nullptr ? nullptr : &store->values);
  }

  /// One pass over every match of a signature that only reads.
  template <class Function>
  void each(Function&& function) const {
    Passes<std::remove_reference_t<Function>>::read(self().source(), function);
  }

  /// A query that only reads.
  template <class... Terms>
  [[nodiscard]] Query<Terms...> query() const {
    return Query<Terms...>::reading(self());
  }

  template <class T>
  [[nodiscard]] const T* find_resource() const noexcept {
    const Store* store = self().template store<std::remove_const_t<T>>();
    return store == nullptr ? nullptr : value_in<const T>(store->resource.page);
  }

  /// Throws if there is none.
  template <class T>
  [[nodiscard]] const T& resource() const {
    const T* value = find_resource<T>();
    if (value == nullptr) fail_no_resource(type_info<std::remove_const_t<T>>);
    return *value;
  }

  /// The events of the last tick, valid until the next tick or `restore`.
  template <class E>
  [[nodiscard]] std::span<const E> last_events() const noexcept {
    const Store* store = self().template store<std::remove_const_t<E>>();
    if (store == nullptr) return {};
    return {store->last_events.as<const E>(), store->last_events.size};
  }

  /// All the entity's components, ordered by name. None if it is not alive.
  [[nodiscard]] std::vector<ConstValue> components(Entity entity) const {
    return components_of(state(), entity);
  }

  /// By its `Type::name`. Throws if the entity is dead or lacks it.
  [[nodiscard]] ConstValue component(Entity entity, std::string_view name) const {
    return read_value(state(), find_by_name(state(), entity, name), entity);
  }

  /// The entity's id, its components' values, its place in the hierarchy and its links.
  [[nodiscard]] std::string describe(Entity entity) const {
    return detail::describe(state(), entity);
  }

  /// The same, and for each system whether it matches the entity, or why not.
  template <class Schedule>
  [[nodiscard]] std::string describe(Entity entity, const Schedule& schedule) const {
    return describe(entity) + schedule.explain_matches(state(), entity);
  }

  [[nodiscard]] std::uint64_t tick_count() const noexcept { return state().tick; }

  [[nodiscard]] Stats stats() const noexcept { return stats_of(state()); }

  /// Checks every internal invariant, in linear time, and throws if one is broken.
  void validate() const { detail::validate(state()); }

 private:
  friend Derived;
  friend class Navigation<Reader>;
  Reader() = default;

  [[nodiscard]] WEFT_INLINE const Derived& self() const noexcept {
    return static_cast<const Derived&>(*this);
  }
  [[nodiscard]] WEFT_INLINE const State& state() const noexcept { return *self().source().state; }

  template <class T>
  [[nodiscard]] WEFT_INLINE Found<T> stored(Entity entity) const noexcept {
    const Store* store = self().template store<T>();
    return store == nullptr ? nullptr : find_value<T>(state(), store, store->values, entity);
  }

  template <class... Ts>
  [[nodiscard]] bool has_all(Entity entity, TypeList<Ts...> /*types*/) const noexcept {
    return (sizeof...(Ts) != 0 || alive(entity)) &&
           ((stored<Sought<Ts>>(entity) != nullptr) && ...);
  }
};

}  // namespace detail
}  // namespace weft
