#include "storage/slots.hpp"

#include <algorithm>
#include <bit>

#include "weft/base/stream.hpp"

namespace weft::detail {
namespace {

/// Holds alone the page of the next new slot, with room for up to `wanted` more.
void prepare_new_slots(State& state, std::uint32_t wanted) {
  if (state.slot_count >= max_slots) {
    fail(ErrorKind::limit, "all ", max_slots, " entity slots are used or retired");
  }
  const std::uint32_t page = state.slot_count >> row_bits;
  if (state.slot_count < slot_capacity(state)) {
    own_page(state.slots, state.family->tree, page);
    return;
  }
  const std::uint32_t rows = page != 0 || wanted >= max_page_rows
                                 ? max_page_rows
                                 : std::bit_ceil(state.slot_count + wanted);
  size_page(state.slots, state.family->tree, page, state.family->slot_element,
            std::clamp(rows, 16U, max_page_rows));
}

std::int32_t last_issued(const State& state, std::uint32_t index) noexcept {
  const std::int32_t generation = slot_at(state, index).generation;
  return std::max(generation < 0 ? ~generation : generation, floor_of(state, index));
}

void raise_generation(State& state, std::uint32_t index, std::int32_t generation) {
  if (generation <= last_issued(state, index)) return;
  if (slot_at(state, index).generation < 0) {
    own_slot(state, index).generation = ~generation;
    return;
  }
  std::byte* page = own_zeroed_page(state.floors, state.family->tree, index >> sparse_bits,
                                    state.family->number_element, sparse_mask + 1);
  reinterpret_cast<std::int32_t*>(page)[index & sparse_mask] = generation;
}

}  // namespace

std::uint32_t slot_capacity(const State& state) noexcept {
  const std::uint32_t page = state.slot_count >> row_bits;
  const std::byte* slots = state.slots.find(page);
  return slots == nullptr ? state.slot_count : (page << row_bits) + header_of(slots).capacity;
}

void check_entity_limit(const State& state, std::size_t extra) {
  if (extra > state.max_entities - state.alive) {
    fail(ErrorKind::limit, "cannot spawn ", extra, " more: the world has ", state.alive,
         " entities and max_entities is ", state.max_entities,
         "; destroy some or raise WorldOptions::max_entities");
  }
}

std::uint32_t prepare_issue(State& state) {
  while (state.free_slot != none) {
    const Slot& slot = own_slot(state, state.free_slot);
    if (slot.generation != ~max_generation) return state.free_slot;
    state.free_slot = slot.location;
  }
  prepare_new_slots(state, 1);
  return state.slot_count;
}

void issue_run(State& state, Location first, Entity* entities, std::uint32_t count, bool streamed,
               std::uint32_t& issued) {
  std::uint32_t done = 0;
  for (; done < count && state.free_slot != none; ++done, ++issued) {
    prepare_issue(state);
    entities[done] = issue(state, first + done);
  }
  while (done < count) {
    prepare_new_slots(state, count - done);
    const std::uint32_t index = state.slot_count;
    const std::uint32_t run = std::min(count - done, slot_capacity(state) - index);
    const auto write = streamed ? stream_series : write_series;
    write(&slot_at(state, index), std::bit_cast<std::uint64_t>(Slot{1, first + done}),
          std::bit_cast<std::uint64_t>(Slot{0, 1}), run);
    write(entities + done, make_entity(index, 1).bits(), 1, run);
    state.slot_count += run;
    state.alive += run;
    done += run;
    issued += run;
  }
}

void foresee_issues(const State& state, std::span<Entity> entities) noexcept {
  auto next = entities.begin();
  for (std::uint32_t index = state.free_slot; index != none && next != entities.end();
       index = slot_at(state, index).location) {
    const std::int32_t last = ~slot_at(state, index).generation;
    if (last != max_generation) *next++ = make_entity(index, static_cast<std::uint32_t>(last + 1));
  }
  for (std::uint32_t index = state.slot_count; next != entities.end(); ++index) {
    *next++ = make_entity(index, 1);
  }
}

void unissue(State& state, Entity entity, std::uint32_t slot_count_before) noexcept {
  Slot& slot = slot_at(state, entity.index());
  if (entity.index() >= slot_count_before) {
    state.free_slot = slot.location;
    --state.slot_count;
  } else {
    slot.generation = ~static_cast<std::int32_t>(entity.generation() - 1);
  }
}

void forbid_reissue(State& restored, const State& abandoned) {
  const std::uint32_t common = std::min(restored.slot_count, abandoned.slot_count);
  for (std::uint32_t first = 0; first < common; first += sparse_mask + 1) {
    if (restored.slots.at(first >> row_bits) == abandoned.slots.at(first >> row_bits) &&
        restored.floors.find(first >> sparse_bits) == abandoned.floors.find(first >> sparse_bits)) {
      continue;
    }
    for (std::uint32_t index = first; index < std::min(common, first + sparse_mask + 1); ++index) {
      raise_generation(restored, index, last_issued(abandoned, index));
    }
  }
  for (std::uint32_t index = common; index < abandoned.slot_count; ++index) {
    prepare_new_slots(restored, abandoned.slot_count - index);
    const bool last = index + 1 == abandoned.slot_count;
    slot_at(restored, index) = {~last_issued(abandoned, index),
                                last ? std::exchange(restored.free_slot, common) : index + 1};
    ++restored.slot_count;
  }
}

}  // namespace weft::detail
