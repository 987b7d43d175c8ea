#include "weft/world/contents.hpp"

#include "storage/stamps.hpp"

namespace weft::detail {

static_assert(slot_page_bits == stamp_bits);

const TypeInfo& info_of(const TypeRecord& type) noexcept { return type.info; }

std::span<const TypeRecord* const> types_in(const Table& table) noexcept {
  return table.layout->types;
}

std::uint32_t rows_per_chunk(const Table& table) noexcept { return table.layout->page_rows; }

const std::byte* stored_for(const State& state, const Store& store, Entity entity) noexcept {
  return find_stored(state, &store, entity);
}

bool find_stamp(const State& state, const Store& store, std::uint32_t slot, Stamp& stamp) noexcept {
  if (slot >= state.slot_count) return false;
  const Slot& place = slot_at(state, slot);
  if (place.generation < 0 || !has_component(state, &store, make_entity(slot, 1))) return false;
  stamp = {changed_at(store, slot, chunk_of(place.location)), added_at(store, slot)};
  return true;
}

bool same_chunk_stamp(const Store& a, const Store& b, std::uint32_t chunk) noexcept {
  const auto stamp_in = [chunk](const Store& store) {
    const ChunkStamp* stamp = find_chunk_stamp(store, chunk);
    return stamp == nullptr ? ChunkStamp{} : *stamp;
  };
  return stamp_in(a).whole == stamp_in(b).whole && stamp_in(a).serial == stamp_in(b).serial;
}

std::uint64_t seen_at(const Store& system, std::uint32_t slot) noexcept {
  const RowStamp* stamp = find_row_stamp(system, slot);
  return stamp == nullptr ? 0 : stamp->changed;
}

}  // namespace weft::detail
