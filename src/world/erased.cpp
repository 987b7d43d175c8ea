#include "weft/world/erased.hpp"

#include <algorithm>

#include "world/bundles.hpp"
#include "world/changes.hpp"

namespace weft::detail {
namespace {

const Bundle& bundle_for(WorldCore& world, TypeSpan types) {
  constexpr std::size_t usual = 16;
  const TypeInfo* few[usual];
  Vector<const TypeInfo*> many(types.size() > usual ? types.size() : 0, world.pool);
  const std::span own(many.empty() ? few : many.data(), types.size());
  for (std::size_t i = 0; i < types.size(); ++i) {
    own[i] = &world.family().enrol(*types[i]).info;
    if (std::ranges::count(own.first(i), own[i]) != 0) {
      fail(ErrorKind::misuse, *own[i], " is given twice; an entity has one of each component");
    }
  }
  return bundle_with(world, own);
}

}  // namespace

Entity spawn_erased(WorldHead& world, TypeSpan types, void* const* values) {
  return spawn_values(world, bundle_for(admit_change(world, "spawn"), types), values);
}

bool add_erased(WorldHead& world, Entity entity, TypeSpan types, void* const* values) {
  return add_values(world, entity, bundle_for(admit_change(world, "add"), types), values);
}

bool remove_erased(WorldHead& world, Entity entity, TypeSpan types) {
  return remove(world, entity, bundle_for(admit_change(world, "remove"), types));
}

const std::byte* stored_at_start(const State& state, const Store& store, Entity entity) noexcept {
  return find_stored(state, &store, entity, store.pinned.pages != nullptr);
}

void require_between_ticks(WorldHead& world, std::string_view call) {
  admit_between_ticks(world, call);
}

std::shared_ptr<const void> keep_known_types(const State& state) {
  state.family->retain();
  return {state.family, [](Family* family) { family->release(); }};
}

void set_superseded(WorldHead& world, const TypeInfo& type, bool superseded) {
  admit_outside_passes(world, "declare").store_for(type).type->superseded = superseded;
}

}  // namespace weft::detail
