// A draft's slots, and the entities in its rows.
#include <algorithm>
#include <bit>

#include "world/draft.hpp"

namespace weft::detail {
namespace {

bool is_issuable(Entity entity, std::uint32_t slots) noexcept {
  return entity.index() < slots && entity.generation() - 1 < std::uint32_t{max_generation};
}

/// Null unless that row exists.
const Entity* find_row(const State& state, Location location) noexcept {
  const std::uint32_t chunk = chunk_of(location);
  if (state.entities.find(chunk) == nullptr) return nullptr;
  const bool used = row_of(location) < rows_in(table_at(state, location), chunk);
  return used ? entities_in(state, chunk) + row_of(location) : nullptr;
}

}  // namespace

std::byte* Draft::Data::own_slot_page(std::uint32_t page) {
  const std::uint32_t capacity = std::bit_ceil(std::clamp(state.slot_count, 16U, max_page_rows));
  const std::byte* present = state.slots.find(page);
  if (present != nullptr && header_of(present).capacity >= capacity) {
    return own_page(state.slots, family().tree, page);
  }
  return size_page(state.slots, family().tree, page, family().slot_element, capacity);
}

void Draft::Data::ready_slots(std::uint32_t end) {
  while (made_slots < end) {
    auto* slots = reinterpret_cast<Slot*>(own_slot_page(made_slots >> row_bits));
    const std::uint32_t first = row_of(made_slots);
    const std::uint32_t count = std::min(max_page_rows - first, state.slot_count - made_slots);
    std::fill_n(slots + first, count, Slot{0, none});
    made_slots += count;
  }
}

WEFT_INLINE Slot& Draft::Data::own_any_slot(std::uint32_t index) {
  if (index >= made_slots) ready_slots(index + 1);
  return own_slot(state, index);
}

void Draft::Data::release_row(Entity entity, Location location) {
  released.push_back(entity);
  const Slot& slot = slot_at(state, entity.index());
  if (slot.generation <= 0 || slot.location != location) return;
  own_slot(state, entity.index()).generation = 0;
  ++waiting_slots;
}

WEFT_INLINE void Draft::Data::place_row(Entity entity, Location location) {
  expect_sound(is_issuable(entity, final_slots), entity, " cannot have been issued");
  Slot& slot = own_any_slot(entity.index());
  if (slot.generation == 0) {
    --waiting_slots;
  } else {
    expect_sound(slot.generation > 0, entity, " is in a slot that is free");
    displaced.push_back({entity.index(), slot.location});
  }
  slot = {static_cast<std::int32_t>(entity.generation()), location};
}

void Draft::reopen_dead(std::uint32_t count) {
  Data& data = *data_;
  State& state = data.state;
  const auto reopen = [&](std::uint32_t index) {
    own_slot(state, index).generation = 0;
    ++data.waiting_slots;
  };
  if (count == none) {
    for (std::uint32_t index = 0; index < data.made_slots; ++index) {
      if (slot_at(state, index).generation < 0) reopen(index);
    }
    state.free_slot = none;
    return;
  }
  while (count != 0) {
    expect_sound(state.free_slot != none, "it reuses more slots than are free");
    const std::uint32_t index = state.free_slot;
    const Slot slot = slot_at(state, index);
    state.free_slot = slot.location;
    if (slot.generation == ~max_generation) continue;
    reopen(index);
    --count;
  }
}

void Draft::put_entities(std::uint32_t row, std::span<const Entity> entities) {
  Data& data = *data_;
  if (data.set != nullptr) {
    for (const Entity entity : entities) data.place_position(entity, row++);
    return;
  }
  while (!entities.empty()) {
    const std::uint32_t chunk = data.page_of(row);
    auto* ids = reinterpret_cast<Entity*>(own_page(data.state.entities, data.family().tree, chunk));
    std::uint32_t place = data.row_in_page(row);
    const std::size_t count = std::min<std::size_t>(entities.size(), (1U << data.shift) - place);
    for (const Entity entity : entities.first(count)) {
      if (row++ < data.kept_rows) data.release_row(ids[place], locate(chunk, place));
      data.place_row(entity, locate(chunk, place));
      ids[place++] = entity;
    }
    entities = entities.subspan(count);
  }
}

void Draft::put_consecutive(std::uint32_t row, Entity first, std::uint32_t count) {
  Data& data = *data_;
  expect_sound(is_issuable(first, data.final_slots) && count <= data.final_slots - first.index(),
               "the entities from ", first, " on cannot have been issued");
  while (count != 0) {
    std::uint32_t done = 0;
    if (data.set == nullptr && row >= data.kept_rows && first.index() == data.made_slots) {
      // New rows in new slots, which need no checks.
      const std::uint32_t chunk = data.page_of(row);
      const std::uint32_t place = data.row_in_page(row);
      const std::uint32_t slot = row_of(first.index());
      done = std::min({count, (1U << data.shift) - place, max_page_rows - slot});
      auto* __restrict ids =
          reinterpret_cast<Entity*>(own_page(data.state.entities, data.family().tree, chunk)) +
          place;
      auto* __restrict slots =
          reinterpret_cast<Slot*>(data.own_slot_page(first.index() >> row_bits)) + slot;
      const auto generation = static_cast<std::int32_t>(first.generation());
      const Location location = locate(chunk, place);
      for (std::uint32_t i = 0; i < done; ++i) slots[i] = {generation, location + i};
      for (std::size_t i = 0; i < done; ++i) ids[i] = Entity::from_bits(first.bits() + i);
      data.made_slots += done;
      data.waiting_slots -= done;
    } else {
      Entity batch[256];
      done = std::min<std::uint32_t>(count, std::size(batch));
      for (std::size_t i = 0; i < done; ++i) batch[i] = Entity::from_bits(first.bits() + i);
      put_entities(row, {batch, done});
    }
    row += done;
    count -= done;
    first = Entity::from_bits(first.bits() + done);
  }
}

// A stamp of a whole chunk counts only for the entities that were in it at the time.
void Draft::Data::carry_stamps() {
  for (const Store* old : stores_of(base)) {
    if (old == nullptr || !old->tracked || !old->type->in_tables()) continue;
    Store& store = stores[old->type->id];
    for (const Entity entity : released) {
      Stamp stamp;
      if (find_slot(state, entity) != nullptr && has_component(state, &store, entity) &&
          find_stamp(base, *old, entity.index(), stamp)) {
        write_stamp(store, entity.index(), stamp);
      }
    }
  }
}

void Draft::close_entities(std::span<const Entity> dead) {
  Data& data = *data_;
  State& state = data.state;
  for (std::size_t i = dead.size(); i-- > 0;) {
    const Entity last = dead[i];
    expect_sound(is_issuable(last, data.final_slots), last, " cannot have been issued");
    Slot& slot = data.own_any_slot(last.index());
    expect_sound(slot.generation == 0, "slot ", last.index(), " is free and also taken");
    slot = {~static_cast<std::int32_t>(last.generation()), none};
    if (last.generation() != max_generation) {
      slot.location = std::exchange(state.free_slot, last.index());
    }
    --data.waiting_slots;
  }
  for (const auto [slot, from] : data.displaced) {
    const Entity* entity = find_row(state, from);
    expect_sound(
        entity == nullptr || entity->index() != slot || slot_at(state, slot).location == from,
        "slot ", slot, " has two entities");
  }
  data.displaced.clear();
  for (std::uint32_t index = data.final_slots; index < state.slot_count; ++index) {
    expect_sound(slot_at(state, index).generation == 0, "slot ", index, " is past the last");
    --data.waiting_slots;
  }
  state.slot_count = data.final_slots;
  expect_sound(data.waiting_slots == 0, data.waiting_slots, " slots are neither free nor taken");

  if (data.has_new_tables) {
    Vector<const Layout*> layouts(data.world.pool);
    for (const Table& table : tables_of(state)) layouts.push_back(table.layout);
    std::ranges::sort(layouts);
    expect_sound(std::ranges::adjacent_find(layouts) == layouts.end(),
                 "two tables have the same components");
  }
  data.carry_stamps();
  std::erase_if(data.released, [&](Entity entity) { return find_slot(state, entity) != nullptr; });
}

}  // namespace weft::detail
