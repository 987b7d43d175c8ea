#include "world/unmet.hpp"

#include "weft/world/known_types.hpp"

namespace weft::detail {
namespace {

/// Each value was added since the load, and no tick has moved the clock on since the type was met.
void start_tracking(WorldCore& world, Store& store) {
  const State& state = world.state;
  for (std::uint32_t slot = 0; slot < state.slot_count; ++slot) {
    Stamp stamp;
    if (!find_stamp(state, store, slot, stamp)) continue;
    prepare_stamp(state, store, slot);
    stamp_added(state, store, slot, chunk_of(slot_at(state, slot).location));
  }
  world.track(store);
}

}  // namespace

void claim_all_unmet(WorldCore& world, bool idle) {
  List& resource = world.unmet->resource;
  const auto notes = [&]() -> std::vector<UnmetType>& { return resource.as<UnmetTypes>()->types; };
  for (std::size_t i = notes().size(); i-- > 0;) {
    const TypeInfo* type = find_known(world.state, notes()[i].name);
    if (type == nullptr || (notes()[i].tracked && !idle)) continue;
    reserve(resource, world.unmet->type->element, 1);
    const UnmetType& note = notes()[i];
    Store& store = world.store_for(*type);
    for (std::uint32_t slot = 0; slot < note.seen.size(); ++slot) {
      if (note.seen[slot] != 0) own_row_stamp(world.state, store, slot).changed = note.seen[slot];
    }
    if (note.tracked && !store.tracked) start_tracking(world, store);
    store.system = note.system;
    notes().erase(notes().begin() + static_cast<std::ptrdiff_t>(i));
    ++world.revision;
  }
  if (notes().empty()) clear(resource);
}

}  // namespace weft::detail
