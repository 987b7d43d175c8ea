// The data model: everything that decides a world's future.
//
// A table is a chain of chunks, each a run of up to 4,096 rows with a number that is unique in the
// world. Every type has one page map, indexed by chunk number, so the pages with one number in
// different maps are the columns of that chunk. An entity's slot holds its chunk and row, and
// finding a component takes no look at the table.
#pragma once

#include <cstddef>
#include <cstdint>

#include "weft/base/config.hpp"
#include "weft/base/entity.hpp"
#include "weft/base/lanes.hpp"
#include "weft/base/type_info.hpp"
#include "weft/storage/pages.hpp"

namespace weft::detail {

class Feed;
struct Family;
struct Layout;

inline constexpr std::uint32_t none = ~std::uint32_t{0};
inline constexpr std::uint32_t row_bits = 12;
inline constexpr std::uint32_t max_page_rows = 1U << row_bits;
inline constexpr std::int32_t max_generation = 0x7fffffff;

/// A chunk number and a row within it.
using Location = std::uint32_t;

constexpr Location locate(std::uint32_t chunk, std::uint32_t row) noexcept {
  return chunk << row_bits | row;
}
constexpr std::uint32_t chunk_of(Location location) noexcept { return location >> row_bits; }
constexpr std::uint32_t row_of(Location location) noexcept {
  return location & (max_page_rows - 1);
}

/// The shift of the largest power of two, up to `1 << most`, at which a page fits in 64 KiB.
constexpr std::uint32_t page_shift(std::size_t value_size, std::uint32_t most) noexcept {
  while (most > 0 && value_size << most > 65536) --most;
  return most;
}

/// A sparse set's pages, of positions and of values, hold up to 1,024.
inline constexpr std::uint32_t sparse_bits = 10;
inline constexpr std::uint32_t sparse_mask = (1U << sparse_bits) - 1;

struct Slot {
  /// While dead, the complement of the last one issued: negative, so no handle equals it.
  std::int32_t generation;
  /// While dead, the next free slot.
  Location location;
};

struct Table {
  const Layout* layout;
  std::uint64_t serial;  ///< Unique among related worlds, so it also identifies earlier tables.
  std::uint32_t first_chunk;
  std::uint32_t last_chunk;
  std::uint32_t full_rows;  ///< In all chunks but the last.
  std::uint32_t tail_rows;  ///< In the last chunk, which may be empty.
  std::uint32_t tail_capacity;

  [[nodiscard]] std::uint32_t rows() const noexcept { return full_rows + tail_rows; }
};

struct Chunk {
  std::uint32_t table;  ///< `none` while the number is free.
  std::uint32_t previous;
  std::uint32_t next;
  std::uint32_t first_row;  ///< Counted from the start of the table.
};

/// What a schedule remembers of a system, beside its state.
struct SystemRecord {
  std::uint64_t last_calls[5] = {};  ///< The clock at each member's last call; 0 before the first.
  std::uint64_t next_row = 0;  ///< Where a budget goes on: a table's index, and below it a row.
  bool disabled = false;
  bool initialised = false;

  bool operator==(const SystemRecord&) const noexcept = default;
};

/// The versioned data of one type, in every role that it can have.
struct StoreData {
  PageMap values;     ///< By chunk number, or by dense position in a sparse set.
  PageMap owners;     ///< Sparse: the entity at each dense position.
  PageMap positions;  ///< Sparse: by slot, the dense position plus one.
  /// Kept for sparse types, and for table types with a capacity or no copy.
  std::uint32_t count = 0;
  std::uint32_t dense_capacity = 0;
  List annex;  ///< Empty, or one `Annex`.

  bool tracked = false;  ///< Some system filters on its changes.
  PageMap row_stamps;    ///< By slot. For a system with a budget: when it last saw each entity.
  List chunk_stamps;     ///< By chunk number; a sparse type has one entry.
  std::uint64_t chunk_writes = 0;

  List resource;
  List input;
  List events;
  List last_events;
  /// How much of `input` the last tick itself emitted. The rest came from outside.
  std::uint32_t own_input = 0;
  SystemRecord system;

  bool operator==(const StoreData&) const noexcept = default;
};

/// Who must hear when a type is added or removed.
enum Observer : std::uint8_t {
  observer_match = 1,    ///< An `on_match` or `on_unmatch` hook.
  observer_replace = 2,  ///< An `on_replace` hook.
  observer_feed = 4,
  observer_abort = 8,  ///< It is unversioned, and a transaction may have to put it back.
};

/// The rows that a transaction has written one by one, in pages that it leaves unmarked.
struct Journal {
  /// For each page of values: its address once it is held alone, if rows need only be noted here.
  std::byte** pages = nullptr;
  std::size_t page_count = 0;
  std::uint32_t* next = nullptr;  ///< Takes a location, or a position in a sparse set.
  std::uint32_t* limit = nullptr;
  /// Copy-assigns values. Without it, a type that is not trivial cannot be patched.
  void (*assign)(void* to, const void* from, std::size_t count) = nullptr;
};

/// A world's stores never move, and only their data is versioned.
struct Store : StoreData {
  const TypeRecord* type = nullptr;
  PageMap pinned;                      ///< `values` as they stood when the running pass began.
  std::uint32_t readers = 0;           ///< Running passes that only read the component.
  std::uint32_t resource_readers = 0;  ///< The same for the resource.
  bool has_events = false;             ///< It is in the world's list of event types.
  std::uint8_t observed = 0;           ///< `Observer` bits.
  std::uint8_t enrolled = 0;           ///< Which steps of meeting the type the world has taken.
  Feed* feed = nullptr;
  Journal* journal = nullptr;

  /// Whether something must learn of each write.
  [[nodiscard]] WEFT_INLINE bool reports_writes() const noexcept {
    return tracked || (observed & observer_feed) != 0;
  }
};

struct StateData {
  PageMap slots;
  PageMap entities;  ///< By chunk number: the entity in each row.
  PageMap floors;    ///< By slot: the last generation issued in an abandoned timeline.
  PageMap nodes;     ///< By slot: its place in the hierarchy.
  List tables;
  List chunks;
  std::uint32_t slot_count = 0;
  std::uint32_t free_slot = none;
  std::uint32_t free_chunk = none;
  std::uint32_t alive = 0;
  std::uint32_t max_entities = 0;
  std::uint64_t ties = 0;   ///< How many entities have a parent, plus how many links there are.
  std::uint8_t hidden = 0;  ///< The hiding duties that any table may have.
  std::uint64_t tick = 0;
  std::uint64_t seed = 0;
  std::uint64_t clock = 1;  ///< What a change is stamped with.

  bool operator==(const StateData&) const noexcept = default;
};

struct State : StateData {
  Family* family = nullptr;
  Store** stores = nullptr;  ///< By type id.
  std::uint32_t store_count = 0;
};

struct OpenColumn;

/// Where the new values of a row that has just moved belong.
struct Vacancy {
  const OpenColumn* const* columns;
  std::size_t row;  ///< In the last chunk.
};

struct OpenColumn {
  using Shift = Vacancy (*)(const OpenColumn* column, const OpenColumn* const* targets,
                            std::size_t chunk, std::size_t row, std::size_t last_row,
                            std::size_t to_row) noexcept;

  /// Takes a plain row out of this column and those after it. A last entry gives the targets that
  /// are left over.
  Shift shift;
  std::byte* tail;  ///< The page of the last chunk.
  Store* store;
  std::size_t size;
};

/// A world's shortcuts into one table. Not versioned: a snapshot closes it.
struct OpenTable {
  Table* record;       ///< While closed, an empty stand-in.
  std::uint32_t room;  ///< The last chunk's capacity; 0 while closed.
  std::uint32_t index;
  Entity* entities;  ///< Of the last chunk.
  OpenColumn* columns;
  std::uint32_t column_count;
  bool plain;  ///< Its rows are just bytes: nothing to construct, count or stamp.
  const Layout* layout;
  OpenTable* next_open;
};

WEFT_INLINE Slot& slot_at(const State& state, std::uint32_t index) noexcept {
  return reinterpret_cast<Slot*>(state.slots.at(index >> row_bits))[row_of(index)];
}

/// For a slot that is in use.
WEFT_INLINE Entity entity_at(const State& state, std::uint32_t index) noexcept {
  return make_entity(index, static_cast<std::uint32_t>(slot_at(state, index).generation));
}

WEFT_INLINE Entity entity_in_row(const State& state, Location location) noexcept {
  return reinterpret_cast<const Entity*>(state.entities.at(chunk_of(location)))[row_of(location)];
}

/// Null unless the entity is alive.
WEFT_INLINE const Slot* find_slot(const State& state, Entity entity) noexcept {
  if (entity.index() >= state.slot_count) return nullptr;
  const Slot& slot = slot_at(state, entity.index());
  return std::int64_t{slot.generation} == std::int64_t{entity.generation()} ? &slot : nullptr;
}

/// The dense position plus one of the slot's value in a sparse set, or 0.
WEFT_INLINE std::uint32_t position_in(const PageMap& positions, std::uint32_t index) noexcept {
  const std::byte* page = positions.find(index >> sparse_bits);
  return page == nullptr ? 0 : reinterpret_cast<const std::uint32_t*>(page)[index & sparse_mask];
}
WEFT_INLINE std::uint32_t sparse_position(const Store& store, std::uint32_t index) noexcept {
  return position_in(store.positions, index);
}

/// Null if the state has never met the type. Safe on any thread.
WEFT_PURE Store* find_store(const State& state, const TypeInfo& type) noexcept;

WEFT_PURE bool table_has(const State& state, const Store& store, Location location) noexcept;

/// A `T` for reading; for one in lanes, its row.
template <class T>
using Found = std::conditional_t<in_lanes<T>, const void*, const T*>;

/// For a table type with data. Null if the row lacks it, or the location is `none`.
template <class T>
WEFT_INLINE Found<T> find_at(const PageMap& values, Location location) noexcept {
  std::byte* page = values.find(chunk_of(location));
  if (page == nullptr) return nullptr;
  if constexpr (in_lanes<T>) {
    return lane_address(page, row_of(location), sizeof(T));
  } else {
    return reinterpret_cast<const T*>(page) + row_of(location);
  }
}

/// The entity's `T`, or null. `values` is the store's map, or its pinned one.
template <class T>
WEFT_INLINE Found<T> find_value(const State& state, const Store* store, const PageMap& values,
                                Entity entity) noexcept {
  const Slot* slot = find_slot(state, entity);
  if (slot == nullptr) return nullptr;
  if constexpr (storage_of<T> == Storage::table && is_tag<T>) {
    return table_has(state, *store, slot->location) ? reinterpret_cast<T*>(tag_bytes) : nullptr;
  } else if constexpr (storage_of<T> == Storage::table) {
    return find_at<T>(values, slot->location);
  } else {
    std::uint32_t position = sparse_position(*store, entity.index());
    if (position-- == 0) return nullptr;
    if constexpr (is_tag<T>) return reinterpret_cast<T*>(tag_bytes);
    constexpr std::uint32_t shift = page_shift(sizeof(Stored<T>), sparse_bits);
    return value_in<const T>(values.at(position >> shift) +
                             (position & ((1U << shift) - 1)) * sizeof(Stored<T>));
  }
}

}  // namespace weft::detail
