// Sharing, releasing and reading whole states.
#pragma once

#include <cstdint>
#include <span>

#include "storage/family.hpp"
#include "weft/storage/state.hpp"

namespace weft::detail {

/// Calls `visit` with each `PageMap` and `List` in the data, and the same one of any others.
template <class Visit, class... Others>
void for_each_container(StoreData& data, Visit&& visit, const Others&... others) {
  visit(data.values, others.values...);
  visit(data.owners, others.owners...);
  visit(data.positions, others.positions...);
  visit(data.annex, others.annex...);
  visit(data.row_stamps, others.row_stamps...);
  visit(data.chunk_stamps, others.chunk_stamps...);
  visit(data.resource, others.resource...);
  visit(data.input, others.input...);
  visit(data.events, others.events...);
  visit(data.last_events, others.last_events...);
}

template <class Visit, class... Others>
void for_each_container(StateData& data, Visit&& visit, const Others&... others) {
  visit(data.slots, others.slots...);
  visit(data.entities, others.entities...);
  visit(data.floors, others.floors...);
  visit(data.nodes, others.nodes...);
  visit(data.tables, others.tables...);
  visit(data.chunks, others.chunks...);
}

inline void void_marks(PageMap& map) noexcept { map.writable = 0; }
inline void void_marks(List& list) noexcept { list.mine = false; }
inline void retain(const PageMap& map) noexcept { retain(map.pages); }
inline void retain(const List& list) noexcept { retain(list.page); }

/// A second holder of data that has no marks.
template <class Data>
Data share(const Data& data) noexcept {
  Data copy = data;
  for_each_container(copy, [](const auto& container) { retain(container); });
  return copy;
}

template <class Data>
void void_all_marks(Data& data) noexcept {
  for_each_container(data, [](auto& container) { void_marks(container); });
}

template <class Data>
void clear_all(Data& data) noexcept {
  for_each_container(data, [](auto& container) { clear(container); });
}

/// What a version keeps of a store. It holds no references.
inline StoreData versioned_part(const Store& store) noexcept {
  if (store.type->versioned()) return store;
  StoreData part;
  part.tracked = store.tracked;
  part.system = store.system;
  part.system.initialised = false;
  return part;
}

inline std::span<const Table> tables_of(const State& state) noexcept {
  return {state.tables.as<const Table>(), state.tables.size};
}

/// Identifies the whole list of tables, among related worlds.
inline std::uint64_t last_table_serial(const StateData& state) noexcept {
  return state.tables.size == 0 ? 0 : state.tables.as<const Table>()[state.tables.size - 1].serial;
}

inline const Chunk& chunk_at(const State& state, std::uint32_t chunk) noexcept {
  return state.chunks.as<const Chunk>()[chunk];
}

inline const Table& table_at(const State& state, Location location) noexcept {
  return state.tables.as<const Table>()[chunk_at(state, chunk_of(location)).table];
}

inline std::uint32_t rows_in(const Table& table, std::uint32_t chunk) noexcept {
  return chunk == table.last_chunk ? table.tail_rows : table.layout->page_rows;
}

inline Entity* entities_in(const State& state, std::uint32_t chunk) noexcept {
  return reinterpret_cast<Entity*>(state.entities.at(chunk));
}

/// Any of them may be null.
inline std::span<Store* const> stores_of(const State& state) noexcept {
  return {state.stores, state.store_count};
}

/// Null if the state has never met the type, which must be of its family.
inline const Store* store_at(const State& state, std::uint32_t type) noexcept {
  return type < state.store_count ? state.stores[type] : nullptr;
}

inline bool in_sparse_set(const Store& store, Entity entity) noexcept {
  return store.count != 0 && sparse_position(store, entity.index()) != 0;
}

/// For an entity that is alive. `store` may be null.
inline bool has_component(const State& state, const Store* store, Entity entity) noexcept {
  if (store == nullptr) return false;
  if (!store->type->in_tables()) return in_sparse_set(*store, entity);
  return table_has(state, *store, slot_at(state, entity.index()).location);
}

/// What is stored for the entity's component: for an unversioned type its box, and in lanes its
/// row. Null if the entity is dead or lacks it.
std::byte* find_stored(const State& state, const Store* store, Entity entity,
                       bool pinned = false) noexcept;

/// The value within what is stored.
inline void* value_of(const TypeRecord& type, void* stored) noexcept {
  return type.versioned() ? stored : *static_cast<void**>(stored);
}

/// Constructs a table component in its row, and leaves `value` to be destroyed.
WEFT_INLINE void move_to_row(const TypeRecord& type, void* row, void* value) noexcept {
  if (type.info.in_lanes()) {
    type.info.lanes.store(row, value);
  } else {
    move_into(type.element, row, value);
  }
}

/// The reverse, for any storage.
WEFT_INLINE void move_from_row(const TypeRecord& type, void* value, void* row) noexcept {
  if (type.info.in_lanes()) {
    type.info.lanes.load(value, row);
  } else {
    move_into(type.element, value, row);
  }
}

WEFT_INLINE void move_between_rows(const TypeRecord& type, void* to, void* from) noexcept {
  move_to_row(type, to, const_cast<void*>(WholeValue(type.info, from).get()));
}

/// Checks every invariant of the data model, and fails with `ErrorKind::corrupt`.
void validate(const State& state);

/// Copies every value of a state of another family, into empty data of `family`.
/// `stores` is indexed by the type ids of `family`. On failure the caller clears what was made.
void import_state(const State& foreign, Family& family, StateData& data, Vector<Store>& stores);

}  // namespace weft::detail
