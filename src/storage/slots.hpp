// The entity index. Slots are reused last in, first out; one whose generations are spent is
// dropped when it reaches the head of the free list.
#pragma once

#include <cstdint>
#include <span>

#include "storage/state.hpp"

namespace weft::detail {

inline constexpr std::uint32_t max_slots = none - max_page_rows;

WEFT_INLINE Slot& own_slot(State& state, std::uint32_t index) {
  return reinterpret_cast<Slot*>(
      own_page(state.slots, state.family->tree, index >> row_bits))[row_of(index)];
}

/// How many slots the existing pages can hold.
std::uint32_t slot_capacity(const State& state) noexcept;

void check_entity_limit(const State& state, std::size_t extra);

/// Makes sure that `issue` cannot fail, and gives the slot that it will use.
std::uint32_t prepare_issue(State& state);

WEFT_INLINE Entity issue(State& state, Location location) noexcept {
  std::uint32_t index = state.free_slot;
  std::int32_t generation = 1;
  if (index == none) {
    index = state.slot_count++;
  } else {
    generation = ~slot_at(state, index).generation + 1;
    state.free_slot = slot_at(state, index).location;
  }
  slot_at(state, index) = {generation, location};
  ++state.alive;
  return make_entity(index, static_cast<std::uint32_t>(generation));
}

/// Issues entities for consecutive rows, counting them in `issued` as it goes. If `streamed`, the
/// caller must call `finish_streams`.
void issue_run(State& state, Location first, Entity* entities, std::uint32_t count, bool streamed,
               std::uint32_t& issued);

/// Gives the entities that will be issued next.
void foresee_issues(const State& state, std::span<Entity> entities) noexcept;

/// The last generation that a slot has had in any timeline that must not be repeated.
WEFT_INLINE std::int32_t floor_of(const StateData& state, std::uint32_t index) noexcept {
  const std::byte* page = state.floors.find(index >> sparse_bits);
  return page == nullptr ? 0 : reinterpret_cast<const std::int32_t*>(page)[index & sparse_mask];
}

/// The slot's page must be held alone.
WEFT_INLINE void vacate(State& state, Slot& slot, std::uint32_t index) noexcept {
  const std::int32_t floor = floor_of(state, index);
  slot = {~(slot.generation > floor ? slot.generation : floor), state.free_slot};
  state.free_slot = index;
  --state.alive;
}

/// Undoes the latest `issue`, whose entity has just been vacated.
void unissue(State& state, Entity entity, std::uint32_t slot_count_before) noexcept;

/// Changes `restored` so that it never issues an id that `abandoned` has issued.
void forbid_reissue(State& restored, const State& abandoned);

}  // namespace weft::detail
