// A draft changes pages directly, and keeps only each page's count true as it goes, so that it can
// be dropped at any point. A slot whose generation is 0 waits to be given an entity or a last id.
#pragma once

#include "weft/world/draft.hpp"
#include "world/core.hpp"

namespace weft::detail {

template <class... Parts>
WEFT_INLINE void expect_sound(bool holds, const Parts&... parts) {
  if (!holds) [[unlikely]] {
    fail(ErrorKind::corrupt, "the save is malformed: ", parts...);
  }
}

struct Draft::Data {
  /// An entity was put in one row while its slot named another, which must not keep it.
  struct Displaced {
    std::uint32_t slot;
    Location from;
  };

  Data(WorldCore& target, const State& start);
  Data(const Data&) = delete;
  Data& operator=(const Data&) = delete;
  ~Data();

  [[nodiscard]] Family& family() const noexcept { return *state.family; }
  [[nodiscard]] Store& store_of(const TypeInfo& type) const noexcept {
    return *find_store(state, type);
  }
  /// For a row of what is open.
  [[nodiscard]] std::uint32_t page_of(std::uint32_t row) const noexcept {
    return set != nullptr ? row >> shift : chunks[row >> shift];
  }
  [[nodiscard]] std::uint32_t row_in_page(std::uint32_t row) const noexcept {
    return row & ((1U << shift) - 1);
  }

  /// Makes the pages of the slots below `end`, and gives the new slots in them no generation.
  void ready_slots(std::uint32_t end);
  std::byte* own_slot_page(std::uint32_t page);
  Slot& own_any_slot(std::uint32_t index);
  void release_row(Entity entity, Location location);
  void place_row(Entity entity, Location location);
  void release_position(std::uint32_t position);
  void place_position(Entity entity, std::uint32_t position);

  void add_table(std::span<const TypeInfo* const> types);
  void resize_table(std::uint32_t index, std::uint32_t rows);
  void shorten_table(Table& table, std::uint32_t rows);
  void lengthen_table(std::uint32_t index, std::uint32_t rows);
  void carry_stamps();
  void reindex(Store& store);
  void write_stamp(Store& store, std::uint32_t slot, Stamp stamp);

  WorldCore& world;
  const State& base;
  GateScope changing;
  State state;
  Vector<Store> stores;  ///< By type id.
  Vector<Store*> links;

  std::uint32_t final_slots = 0;
  std::uint32_t made_slots = 0;  ///< Those from here on are not even zeroed.
  std::uint32_t waiting_slots = 0;
  Vector<Entity> released;  ///< What has left its row; after the tables, only what has died.
  Vector<Displaced> displaced;
  bool has_new_tables = false;

  /// What is open: a sparse set, or else the table with these chunks.
  Store* set = nullptr;
  Vector<std::uint32_t> chunks;
  std::uint32_t shift = 0;
  std::uint32_t kept_rows = 0;
};

/// Destroys the values of a page from `count` on.
void truncate_page(PageMap& map, const Family& family, std::uint32_t page, std::uint32_t count);

}  // namespace weft::detail
