// Destroying entities. Each call prepares all that can fail, and then commits.
#include <algorithm>

#include "storage/index.hpp"
#include "storage/sparse.hpp"
#include "world/changes.hpp"
#include "world/feed.hpp"
#include "world/reaper.hpp"
#include "world/witness.hpp"

namespace weft::detail {
namespace {

/// All but their rows.
void prepare_leaving_sets(WorldCore& world, std::span<const Entity> entities) {
  for (Store* store : world.sparse_stores) {
    if (store->count == 0) continue;
    std::uint32_t prepared = 0;
    for (const Entity entity : entities)
      prepare_sparse_erase(world.family(), *store, entity, prepared);
  }
  for (Store* store : world.indexed_stores) {
    for (const Entity entity : entities) {
      if (has_component(world.state, store, entity)) prepare_unindex(world.state, *store, entity);
    }
  }
}

[[gnu::noinline]] void destroy_in_full(WorldCore& world, Entity entity, Location location,
                                       bool observed) {
  OpenTable& table = world.tables.prepare_removal(location);
  const GateScope changing(world, gate_changing);
  prepare_leaving_sets(world, {&entity, 1});
  Slot& slot = own_slot(world.state, entity.index());
  if (observed) witness_destruction(world, {&entity, 1});
  for (Store* store : world.indexed_stores) {
    if (has_component(world.state, store, entity)) unindex(*store, entity);
  }
  vacate(world.state, slot, entity.index());
  world.tables.take_row(table, location, nullptr, nullptr);
  for (const TypeRecord* type : table.layout->types) {
    if (type->counted()) --world.stores[type->id]->count;
  }
  // By index: a destructor that touches a resource may add to the list.
  for (std::size_t i = 0; i < world.sparse_stores.size(); ++i) {  // NOLINT(*-loop-convert)
    Store& store = *world.sparse_stores[i];
    if (in_sparse_set(store, entity)) sparse_erase(store, entity);
  }
}

[[gnu::noinline]] void destroy_with_witness(WorldCore& world, Entity entity, Location location) {
  retire_feeds(world);
  const HookScope scope(world);
  ++world.revision;
  destroy_in_full(world, entity, location, true);
  scope.settle();
}

/// After this, the entity's row can be moved or removed without failing. Gives its table.
std::uint32_t prepare_row(WorldCore& world, Entity entity) {
  const Location location = own_slot(world.state, entity.index()).location;
  const OpenTable& table = world.tables.own_chunk(chunk_of(location));
  if (!table.plain) world.tables.prepare_stamps(table, entity);
  return table.index;
}

void prepare_last_rows(WorldCore& world, std::uint32_t index, std::uint32_t count) {
  for (std::uint32_t chunk = tables_of(world.state)[index].last_chunk; count != 0;
       chunk = chunk_at(world.state, chunk).previous) {
    std::uint32_t row = rows_in(tables_of(world.state)[index], chunk);
    for (; row != 0 && count != 0; --count)
      prepare_row(world, entities_in(world.state, chunk)[--row]);
  }
}

void prepare_rows(WorldCore& world, std::span<const Entity> entities, SlotMarks& losses) {
  reserve(world.state.chunks, world.family().chunk_element, world.state.chunks.size);
  losses.clear();
  for (const Entity entity : entities) {
    const std::uint32_t table = prepare_row(world, entity);
    losses.set(table, losses[table] + 1);
  }
  for (const std::uint32_t table : losses.marked()) prepare_last_rows(world, table, losses[table]);
}

}  // namespace

void destroy_alive(WorldCore& world, Entity entity, Location location) {
  ++world.revision;
  OpenTable* table = world.tables.owner_of(chunk_of(location));
  bool plain =
      table != nullptr && table->plain && world.state.slots.is_mine(entity.index() >> row_bits);
  for (const Store* store : world.sparse_stores) plain = plain && !in_sparse_set(*store, entity);
  if (plain) {
    const PlainRemoval removal(world.state, *table, location);
    if (removal.try_take_entity()) {
      removal.take_values(nullptr, 0);
      vacate(world.state, slot_at(world.state, entity.index()), entity.index());
      return;
    }
  }
  destroy_in_full(world, entity, location, false);
}

void unspawn(WorldCore& world, Entity entity, std::uint32_t slot_count_before) {
  destroy_alive(world, entity, slot_at(world.state, entity.index()).location);
  unissue(world.state, entity, slot_count_before);
}

void destroy_many(WorldCore& world, std::span<const Entity> entities) {
  if (entities.empty()) return;
  if (world.observed) retire_feeds(world);
  const HookScope scope(world);
  {
    const GateScope changing(world, gate_changing);
    ++world.revision;
    auto& reaper = attached<Reaper>(world, world.reaper);
    const bool tied = world.state.ties != 0;
    if (tied) entities = reaper.gather(world, entities);
    prepare_rows(world, entities, reaper.losses);
    prepare_leaving_sets(world, entities);
    if (tied) reaper.prepare_cuts(world);
    if (world.observed) witness_destruction(world, entities);
    if (tied) reaper.cut(world);
    for (const Entity entity : entities) {
      destroy_alive(world, entity, slot_at(world.state, entity.index()).location);
    }
    world.expire_references();
  }
  scope.settle();
}

bool destroy(WorldHead& world, Entity entity) {
  const Slot* slot = find_slot(world.state, entity);
  if (slot == nullptr) return false;
  if (world.gate != 0) admit_change(world, "destroy");
  auto& core = static_cast<WorldCore&>(world);
  if (core.state.ties != 0 && has_ties(core, entity)) {
    destroy_many(core, {&entity, 1});
  } else if (core.observed && is_observed(core, entity)) {
    destroy_with_witness(core, entity, slot->location);
  } else {
    destroy_alive(core, entity, slot->location);
  }
  if (core.gate != 0) core.expire_references();
  return true;
}

}  // namespace weft::detail
