// Sharing, releasing and reading whole states.
#pragma once

#include <cstdint>
#include <span>

#include "storage/family.hpp"
#include "weft/storage/state.hpp"

namespace weft::detail {

/// Calls `visit` with each `PageMap` and `List` in the data.
template <class Visit>
void for_each_container(StoreData& data, Visit&& visit) {
  visit(data.values);
  visit(data.owners);
  visit(data.positions);
  visit(data.row_stamps);
  visit(data.chunk_stamps);
  visit(data.resource);
  visit(data.input);
  visit(data.events);
  visit(data.last_events);
}

template <class Visit>
void for_each_container(StateData& data, Visit&& visit) {
  visit(data.slots);
  visit(data.entities);
  visit(data.floors);
  visit(data.tables);
  visit(data.chunks);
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

inline std::span<const Table> tables_of(const State& state) noexcept {
  return {state.tables.as<const Table>(), state.tables.size};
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

/// Checks every invariant of the data model, and fails with `ErrorKind::corrupt`.
void validate(const State& state);

/// Copies every value of a state of another family, into empty data of `family`.
/// `stores` is indexed by the type ids of `family`. On failure the caller clears what was made.
void import_state(const State& foreign, Family& family, StateData& data, Vector<StoreData>& stores);

}  // namespace weft::detail
