// The common cases of the commonest changes, inlined. Each declines unless nothing can fail.
#pragma once

#include <cstdint>

#include <new>
#include <type_traits>
#include <utility>

#include "weft/world/bundle.hpp"
#include "weft/world/head.hpp"

namespace weft::detail {

template <class T>
inline constexpr bool is_plain =
    std::is_trivially_copyable_v<T> && std::is_trivially_copy_constructible_v<T> &&
    !is_unversioned<T> && !in_lanes<T> && !is_indexed<T> && sizeof(T) <= 256 &&
    type_info<T>.capacity == no_capacity;

template <class... Ts>
inline constexpr bool is_plain_row =
    ((is_plain<Ts> && storage_of<Ts> == Storage::table) && ...) && sizeof...(Ts) <= Route::max_size;

template <class T>
WEFT_INLINE void place(void* column, std::size_t row, const T& value) noexcept {
  // Not `memcpy`, which would take a value that is in registers by way of the stack.
  if constexpr (!is_tag<T>) ::new (static_cast<void*>(static_cast<T*>(column) + row)) T(value);
}

template <class Argument>
WEFT_INLINE Part<Argument> plain_value(const Argument& argument) {
  if constexpr (std::is_same_v<Argument, Part<Argument>>) {
    return Argument(argument);
  } else {
    return Part<Argument>();
  }
}

/// Null unless it spawned.
template <class... Ts>
WEFT_INLINE Entity try_spawn(WorldHead& world, const Ts&... values) noexcept {
  const Route& route = world.routes[bundle<Ts...>.hash % WorldHead::route_slots];
  if (route.bundle != &bundle<Ts...> || world.gate != 0) return {};
  State& state = world.state;
  const OpenTable& table = *route.table;
  Table& record = *table.record;
  const std::uint32_t row = record.tail_rows;
  const bool reused = state.free_slot != none;
  const std::uint32_t index = reused ? state.free_slot : state.slot_count;
  if (row >= table.room || state.alive == state.max_entities ||
      !state.slots.is_mine(index >> row_bits)) {
    return {};
  }
  Slot& slot = slot_at(state, index);
  std::int32_t generation = 1;
  if (reused) {
    if (slot.generation == ~max_generation) return {};
    generation = ~slot.generation + 1;
    state.free_slot = slot.location;
  } else {
    if (index >= world.slot_limit) return {};
    state.slot_count = index + 1;
  }
  const Entity entity = make_entity(index, static_cast<std::uint32_t>(generation));
  slot = {generation, locate(record.last_chunk, row)};
  record.tail_rows = row + 1;
  ++state.alive;
  ++world.revision;
  table.entities[row] = entity;
  [[maybe_unused]] const OpenColumn* columns = table.columns;
  [[maybe_unused]] const std::uint8_t* column = route.columns;
  ((place(is_tag<Ts> ? nullptr : columns[*column].tail, row, values), ++column), ...);
  return entity;
}

template <class... Arguments>
WEFT_INLINE Entity spawn_parts(WorldHead& world, Arguments&&... arguments) {
  if constexpr (is_plain_row<Part<Arguments>...>) {
    const Entity entity = try_spawn(world, plain_value(arguments)...);
    if (entity) [[likely]] {
      return entity;
    }
  }
  return spawn(
      world, bundle<Part<Arguments>...>,
      {Staged<Part<Arguments>>(world.pool, std::forward<Arguments>(arguments)).address()...});
}

/// The store, if `T` can be added or removed without the compiled path's checks and reports.
template <class T>
WEFT_INLINE Store* unguarded_store(const WorldHead& world) noexcept {
  Store* store = world.store<T>();
  return world.gate == 0 && store != nullptr && !store->tracked && store->observed == 0 ? store
                                                                                        : nullptr;
}

/// How a `T` is found from an entity's slot.
template <class T>
struct Address {
  static constexpr bool sparse = storage_of<T> != Storage::table;
  static constexpr std::uint32_t shift =
      sparse ? page_shift(sizeof(Stored<T>), sparse_bits) : row_bits;

  /// A location, or a position in a sparse set. For a set that lacks the entity it is `none`, which
  /// is in no page.
  WEFT_INLINE static std::uint32_t of(const Store& store, Entity entity,
                                      const Slot& slot) noexcept {
    return sparse ? sparse_position(store, entity.index()) - 1 : slot.location;
  }
  WEFT_INLINE static T* in(std::byte* page, std::uint32_t at) noexcept {
    return value_in<T>(page + (at & ((1U << shift) - 1)) * sizeof(Stored<T>));
  }
};

/// `Harmless` are the gates that do not matter.
template <class T, std::uint32_t Harmless = gate_retired>
WEFT_INLINE T* find_for_writing(WorldHead& world, Entity entity) {
  check_addressable<T>();
  const Slot* slot = find_slot(world.state, entity);
  if (slot == nullptr) return nullptr;
  if constexpr (!is_tag<T>) {
    const Store* store = world.store<T>();
    if ((world.gate & ~Harmless) == 0 && store != nullptr && !store->reports_writes()) [[likely]] {
      const std::uint32_t at = Address<T>::of(*store, entity, *slot);
      if (Address<T>::sparse && at == none) return nullptr;
      if (store->values.is_mine(at >> Address<T>::shift)) [[likely]] {
        return Address<T>::in(store->values.at(at >> Address<T>::shift), at);
      }
    }
  }
  return value_in<T>(write_access(world, entity, type_info<T>));
}

/// One sparse set of a plain type.
template <class T>
struct PlainSet {
  static constexpr std::uint32_t shift = page_shift(sizeof(T), sparse_bits);
  static constexpr std::uint32_t mask = (1U << shift) - 1;

  Store& store;

  [[nodiscard]] WEFT_INLINE bool owns(std::uint32_t position) const noexcept {
    return store.owners.is_mine(position >> shift) &&
           (is_tag<T> || store.values.is_mine(position >> shift));
  }
  [[nodiscard]] WEFT_INLINE Entity& owner(std::uint32_t position) const noexcept {
    return reinterpret_cast<Entity*>(store.owners.at(position >> shift))[position & mask];
  }
  [[nodiscard]] WEFT_INLINE T* value(std::uint32_t position) const noexcept {
    return reinterpret_cast<T*>(store.values.at(position >> shift)) + (position & mask);
  }
  /// Null unless it may be written.
  [[nodiscard]] WEFT_INLINE std::uint32_t* position(Entity entity) const noexcept {
    const std::uint32_t page = entity.index() >> sparse_bits;
    if (!store.positions.is_mine(page)) return nullptr;
    return reinterpret_cast<std::uint32_t*>(store.positions.at(page)) +
           (entity.index() & sparse_mask);
  }
};

template <class... Ts>
inline constexpr bool is_plain_set = false;
template <class T>
inline constexpr bool is_plain_set<T> =
    is_plain<T> && storage_of<T> == Storage::sparse && type_info<T>.copyable;

/// For an entity that is alive.
template <class T>
WEFT_INLINE bool try_insert(WorldHead& world, Entity entity, const T& value) noexcept {
  Store* store = unguarded_store<T>(world);
  if (store == nullptr) return false;
  const PlainSet<T> set{*store};
  const std::uint32_t end = store->count;
  std::uint32_t* position = set.position(entity);
  if (position == nullptr || *position != 0 || end == store->dense_capacity || !set.owns(end)) {
    return false;
  }
  Entity& owner = set.owner(end);
  if constexpr (!is_tag<T>) place(set.value(end), 0, value);
  owner = entity;
  *position = store->count = end + 1;
  ++world.revision;
  return true;
}

/// For an entity that is alive.
template <class T>
WEFT_INLINE bool try_erase(WorldHead& world, Entity entity) noexcept {
  Store* store = unguarded_store<T>(world);
  if (store == nullptr) return false;
  const PlainSet<T> set{*store};
  std::uint32_t* position = set.position(entity);
  if (position == nullptr) return false;
  if (*position == 0) return true;
  const std::uint32_t hole = *position - 1;
  const std::uint32_t last = store->count - 1;
  const Entity moved = set.owner(last);
  std::uint32_t* moved_position = set.position(moved);
  if (moved_position == nullptr || !set.owns(hole)) return false;
  Entity& owner = set.owner(hole);
  if constexpr (!is_tag<T>) place(set.value(hole), 0, plain_value(*set.value(last)));
  owner = moved;
  *moved_position = hole + 1;
  *position = 0;
  store->count = last;
  ++world.revision;
  return true;
}

/// The values are copies, since the originals may be in the rows that move.
template <class... Ts>
WEFT_INLINE bool try_add(WorldHead& world, Entity entity, const Ts&... values) noexcept {
  auto [column, row] = try_move_for_add(world, entity, bundle<Ts...>);
  if (column == nullptr) return false;
  ((place(is_tag<Ts> ? nullptr : (*column)->tail, row, values), ++column), ...);
  return true;
}

template <class... Arguments>
WEFT_INLINE bool add_parts(WorldHead& world, Entity entity, Arguments&&... arguments) {
  if constexpr (is_plain_row<Part<Arguments>...>) {
    if (try_add(world, entity, plain_value(arguments)...)) [[likely]] {
      return true;
    }
  }
  if (find_slot(world.state, entity) == nullptr) return false;
  if constexpr (is_plain_set<Part<Arguments>...>) {
    if (try_insert(world, entity, plain_value(arguments)...)) [[likely]] {
      return true;
    }
  }
  return add(
      world, entity, bundle<Part<Arguments>...>,
      {Staged<Part<Arguments>>(world.pool, std::forward<Arguments>(arguments)).address()...});
}

template <class... Ts>
WEFT_INLINE bool remove_types(WorldHead& world, Entity entity, TypeList<Ts...> /*types*/) {
  if constexpr (is_plain_set<Ts...>) {
    if (find_slot(world.state, entity) == nullptr) return false;
    if (try_erase<Ts...>(world, entity)) [[likely]] {
      return true;
    }
  }
  return remove(world, entity, bundle<Ts...>);
}

}  // namespace weft::detail
