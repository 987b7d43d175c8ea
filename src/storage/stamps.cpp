#include "storage/stamps.hpp"

namespace weft::detail {

RowStamp& own_row_stamp(const State& state, Store& store, std::uint32_t index) {
  std::byte* page = own_zeroed_page(store.row_stamps, state.family->tree, index >> stamp_bits,
                                    state.family->stamps_element, stamp_mask + 1);
  return reinterpret_cast<RowStamp*>(page)[index & stamp_mask];
}

void prepare_chunk_stamps(const State& state, Store& store) {
  List& list = store.chunk_stamps;
  const std::uint32_t wanted =
      std::max({list.size, 1U, store.type->in_tables() ? state.chunks.size : 0});
  if (list.mine && list.size == wanted) return;
  reserve(list, state.family->stamps_element, wanted);
  std::fill(list.as<ChunkStamp>() + list.size, list.as<ChunkStamp>() + wanted, ChunkStamp{});
  set_size(list, wanted);
}

void prepare_stamp(const State& state, Store& store, std::uint32_t index) {
  prepare_chunk_stamps(state, store);
  own_row_stamp(state, store, index);
}

void prepare_all_stamps(const State& state, Store& store) {
  prepare_chunk_stamps(state, store);
  for (std::uint64_t index = 0; index < state.slot_count; index += stamp_mask + 1) {
    own_row_stamp(state, store, static_cast<std::uint32_t>(index));
  }
}

void stamp_added(const State& state, Store& store, std::uint32_t index,
                 std::uint32_t chunk) noexcept {
  *find_row_stamp(store, index) = {state.clock, state.clock, store.chunk_writes};
  ChunkStamp& page = *find_chunk_stamp(store, chunk);
  page.latest = std::max(page.latest, state.clock);
}

void stamp_changed(Store& store, std::uint32_t index, std::uint32_t chunk,
                   std::uint64_t clock) noexcept {
  find_row_stamp(store, index)->changed = clock;
  std::uint64_t& latest = find_chunk_stamp(store, chunk)->latest;
  if (load_relaxed(latest) < clock) store_relaxed(latest, clock);
}

void stamp_chunk(Store& store, std::uint32_t chunk, std::uint64_t clock) noexcept {
  ChunkStamp& page = *find_chunk_stamp(store, chunk);
  page = {clock, ++store.chunk_writes, std::max(page.latest, clock)};
}

void stamp_moved(Store& store, std::uint32_t index, std::uint32_t from, std::uint32_t to) noexcept {
  if (from == to) return;
  RowStamp& row = *find_row_stamp(store, index);
  row.changed = changed_at(store, index, from);
  row.entered = store.chunk_writes;
  ChunkStamp& page = *find_chunk_stamp(store, to);
  page.latest = std::max(page.latest, row.changed);
}

void rewind_stamps(Store& store, std::uint64_t clock) noexcept {
  for (std::uint32_t page = 0; page < store.row_stamps.size; ++page) {
    auto* rows = reinterpret_cast<RowStamp*>(store.row_stamps.find(page));
    for (std::uint32_t i = 0; rows != nullptr && i <= stamp_mask; ++i) {
      rows[i].added = std::min(rows[i].added, clock);
      rows[i].changed = std::min(rows[i].changed, clock);
    }
  }
}

}  // namespace weft::detail
