#include "mods/declare.hpp"

#include <algorithm>

#include "persist/encoder.hpp"
#include "weft/persist/save.hpp"
#include "weft/world/contents.hpp"
#include "weft/world/erased.hpp"

namespace weft::detail::mods {
namespace {

void copy_over(const Lifetime& lifetime, void* to, const void* from) {
  if (lifetime.copy == nullptr) {
    std::memcpy(to, from, lifetime.size);
    return;
  }
  const Specimen copy(lifetime);
  lifetime.copy(copy.get(), from, 1);
  lifetime.destroy(to, 1);
  lifetime.move(to, copy.get());
  lifetime.destroy(copy.get(), 1);
}

/// A load has reset the fields that the host's types do not list.
void take_back_unlisted(WorldHead& head, const State& before) {
  for (const TypeInfo* type : known_types(before)) {
    if (type->keeper != nullptr || type->tag || !type->contents().named || type->duty != no_duty ||
        !type->copyable || type->in_lanes() || type->indexed() || Packing(*type).flat()) {
      continue;
    }
    const Store& store = *find_store(before, *type);
    if (store.resource.page != nullptr) {
      copy_over(type->lifetime, write_resource(head, *type), store.resource.page);
    }
    for (std::uint32_t slot = 0; store.values.size != 0 && slot < before.slot_count; ++slot) {
      if (slot_at(before, slot).generation < 0) continue;
      const Entity entity = entity_at(before, slot);
      const std::byte* value = stored_for(before, store, entity);
      if (value != nullptr) copy_over(type->lifetime, write_access(head, entity, *type), value);
    }
  }
}

}  // namespace

LoadReport declare_mod(World& world, const ModSystem& system) {
  WorldHead& head = head_of(world);
  world.declare<ModStates>();
  for (const TypeInfo* known : known_types(head.state)) {
    const auto is_it = [&](const Manifest::KnownType& type) {
      return type.own && type.view->name() == known->contents().name;
    };
    if (known->keeper != nullptr || std::ranges::none_of(system.manifest().types, is_it)) continue;
    refuse(ErrorKind::misuse, "the host has a type named ", known->contents().name,
           ", as the mod has");
  }
  const std::vector<const TypeInfo*> in_force = known_types(head.state);
  const std::vector<const TypeInfo*> others = system.other_layouts(head.state);
  const bool converts =
      std::ranges::any_of(others, [&](const TypeInfo* old) { return holds_any(head.state, *old); });
  const Snapshot before = converts ? world.snapshot() : Snapshot();
  const std::vector<std::byte> saved = converts ? to_bytes(before) : std::vector<std::byte>();
  try {
    for (const Manifest::KnownType& type : system.manifest().types) {
      set_superseded(head, type.view->type(), false);
    }
    for (const TypeInfo* old : others) set_superseded(head, *old, true);
    if (!converts) return {};
    LoadReport report = load_bytes(world, saved, {.max_bytes = ~std::uint64_t{0} >> 8});
    take_back_unlisted(head, state_of(before));
    return report;
  } catch (...) {
    if (converts) world.restore(before);
    for (const Manifest::KnownType& type : system.manifest().types) {
      if (type.own) set_superseded(head, type.view->type(), true);
    }
    for (const TypeInfo* type : in_force) set_superseded(head, *type, false);
    throw;
  }
}

}  // namespace weft::detail::mods
