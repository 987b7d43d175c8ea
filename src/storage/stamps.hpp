// When each value of a tracked type was added and last changed.
//
// A write to one row stamps its entity. A write to a whole chunk stamps the chunk, and counts for
// the entities that were in it at the time.
#pragma once

#include <algorithm>
#include <cstdint>

#include "storage/state.hpp"

namespace weft::detail {

struct RowStamp {
  std::uint64_t added;
  std::uint64_t changed;
  std::uint64_t entered;  ///< `Store::chunk_writes` when the entity came into its chunk.
};

struct ChunkStamp {
  std::uint64_t whole;   ///< The latest write to all its rows.
  std::uint64_t serial;  ///< `Store::chunk_writes` after that write.
  std::uint64_t latest;  ///< No stamp that counts for its rows is later.
};

inline constexpr std::uint32_t stamp_bits = 10;
inline constexpr std::uint32_t stamp_mask = (1U << stamp_bits) - 1;

/// Null stands for all zeros.
inline RowStamp* find_row_stamp(const Store& store, std::uint32_t index) noexcept {
  std::byte* page = store.row_stamps.find(index >> stamp_bits);
  return page == nullptr ? nullptr : reinterpret_cast<RowStamp*>(page) + (index & stamp_mask);
}

inline ChunkStamp* find_chunk_stamp(const Store& store, std::uint32_t chunk) noexcept {
  if (!store.type->in_tables()) chunk = 0;
  return chunk < store.chunk_stamps.size ? store.chunk_stamps.as<ChunkStamp>() + chunk : nullptr;
}

inline std::uint64_t added_at(const Store& store, std::uint32_t index) noexcept {
  const RowStamp* row = find_row_stamp(store, index);
  return row == nullptr ? 0 : row->added;
}

inline std::uint64_t changed_at(const Store& store, std::uint32_t index,
                                std::uint32_t chunk) noexcept {
  const RowStamp* found = find_row_stamp(store, index);
  const RowStamp row = found == nullptr ? RowStamp{} : *found;
  const ChunkStamp* page = find_chunk_stamp(store, chunk);
  return page != nullptr && page->serial > row.entered ? std::max(row.changed, page->whole)
                                                       : row.changed;
}

inline std::uint64_t latest_in(const Store& store, std::uint32_t chunk) noexcept {
  const ChunkStamp* page = find_chunk_stamp(store, chunk);
  return page == nullptr ? 0 : load_relaxed(page->latest);
}

/// These make room for the functions below them, which cannot fail.
RowStamp& own_row_stamp(const State& state, Store& store, std::uint32_t index);
void prepare_chunk_stamps(const State& state, Store& store);
void prepare_stamp(const State& state, Store& store, std::uint32_t index);
/// For any entity, from several threads at once.
void prepare_all_stamps(const State& state, Store& store);

void stamp_added(const State& state, Store& store, std::uint32_t index,
                 std::uint32_t chunk) noexcept;
void stamp_changed(Store& store, std::uint32_t index, std::uint32_t chunk,
                   std::uint64_t clock) noexcept;
void stamp_chunk(Store& store, std::uint32_t chunk, std::uint64_t clock) noexcept;
/// Carries an entity's stamps to another chunk.
void stamp_moved(Store& store, std::uint32_t index, std::uint32_t from, std::uint32_t to) noexcept;

/// For an unversioned type, whose stamps would otherwise lie in the future after a restore.
void rewind_stamps(Store& store, std::uint64_t clock) noexcept;

}  // namespace weft::detail
