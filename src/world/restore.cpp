// Putting a world back to a snapshot, or to the start of a transaction.
#include <algorithm>

#include "storage/sparse.hpp"
#include "world/feed.hpp"
#include "world/graveyard.hpp"
#include "world/restore_witness.hpp"
#include "world/versions.hpp"

namespace weft {
namespace detail {
namespace {

/// Data on its way into a world, and then the data that it replaced.
struct Incoming {
  explicit Incoming(WorldCore& target) : world(target), stores(target.pool) {
    state.family = &world.family();
  }
  Incoming(const Incoming&) = delete;
  Incoming& operator=(const Incoming&) = delete;
  ~Incoming() {
    const GateScope changing(world, gate_changing);
    for (Store& store : stores) clear(store.values);
    for (Store& store : stores) clear_all<StoreData>(store);
    clear_all<StateData>(state);
  }

  /// Makes `state` readable, with the world's own stores for the unversioned types.
  void link(Vector<Store*>& links) {
    links.assign(world.stores.begin(), world.stores.end());
    for (std::size_t id = 0; id < stores.size(); ++id) {
      if (links[id] == nullptr || !links[id]->type->versioned()) continue;
      stores[id].type = links[id]->type;
      links[id] = &stores[id];
    }
    state.stores = links.data();
    state.store_count = static_cast<std::uint32_t>(links.size());
  }

  WorldCore& world;
  State state;
  Vector<Store> stores;  ///< By type id.
};

void gather(WorldCore& world, const State& snapshot, Incoming& incoming) {
  const GateScope changing(world, gate_changing);
  const bool related = snapshot.family == &world.family();
  if (snapshot.alive > world.state.max_entities) {
    fail(ErrorKind::limit, "cannot restore a snapshot of ", snapshot.alive,
         " entities: max_entities is ", world.state.max_entities);
  }
  for (const Store* store : stores_of(snapshot)) {
    if (store != nullptr)
      world.store_for(related ? *store->type : world.family().enrol(*store->type));
  }
  incoming.stores.resize(world.stores.size());
  if (related) {
    static_cast<StateData&>(incoming.state) = share<StateData>(snapshot);
    for (const Store* store : stores_of(snapshot)) {
      if (store == nullptr) continue;
      static_cast<StoreData&>(incoming.stores[store->type->id]) = share<StoreData>(*store);
    }
  } else {
    import_state(snapshot, world.family(), incoming.state, incoming.stores);
  }
  incoming.state.max_entities = world.state.max_entities;
}

bool same_tables(const StateData& a, const StateData& b) noexcept {
  return last_table_serial(a) == last_table_serial(b);
}

/// Drops the unversioned values of entities that the restored state lacks. Their pages are never
/// shared, so only making room in the graveyard can fail.
void drop_orphans(WorldCore& world, const State& restored) {
  const auto for_each_orphan = [&](const auto& visit) {
    // NOLINTNEXTLINE(*-loop-convert): a destructor may make the list grow
    for (std::size_t i = 0; i < world.sparse_stores.size(); ++i) {
      Store& store = *world.sparse_stores[i];
      for (std::uint32_t position = store.type->versioned() ? 0 : store.count; position-- > 0;) {
        const Entity owner = dense_owner(store, position);
        if (find_slot(restored, owner) == nullptr) visit(store, owner);
      }
    }
  };
  if (world.graveyard != nullptr) {
    std::size_t count = 0;
    for_each_orphan([&](const Store& /*store*/, Entity /*owner*/) { ++count; });
    world.graveyard->reserve(count);
  }
  for_each_orphan([&](Store& store, Entity owner) {
    if (store.feed != nullptr) store.feed->record(owner, Change::removed);
    if (world.graveyard != nullptr) world.graveyard->bury(store, owner);
    sparse_erase(store, owner);
  });
}

/// Gives whether the world's caches still hold.
bool exchange_store(WorldCore& world, Store& store, StoreData& incoming) noexcept {
  const bool was_tracked = store.tracked;
  if (store.type->versioned()) {
    std::swap<StoreData>(store, incoming);
    if (store.input.size != 0 || store.last_events.size != 0) world.note_events(store);
  } else {
    const bool initialised = store.system.initialised;
    store.system = incoming.system;
    store.system.initialised = initialised;
    store.tracked = store.tracked || incoming.tracked;
    if (store.tracked) rewind_stamps(store, world.state.clock);
  }
  return store.tracked == was_tracked;
}

void exchange_state(WorldCore& world, Incoming& incoming) noexcept {
  ++world.restores;
  bool caches_hold = same_tables(world.state, incoming.state);
  world.close();
  ++world.revision;
  std::swap<StateData>(world.state, incoming.state);
  for (std::size_t id = 0; id < incoming.stores.size(); ++id) {
    Store* store = world.stores[id];
    if (store != nullptr && !exchange_store(world, *store, incoming.stores[id]))
      caches_hold = false;
  }
  if (!caches_hold) world.forget_tables();
}

void undo_unversioned(WorldCore& world) noexcept {
  if (world.graveyard != nullptr) std::exchange(world.graveyard, nullptr)->undo();
}

void restore(WorldCore& world, const State& snapshot, Ids ids, bool aborting) {
  Incoming incoming(world);
  gather(world, snapshot, incoming);
  if (ids == Ids::fresh) forbid_reissue(incoming.state, world.state);
  Vector<Store*> links(world.pool);
  RestoreWitness witness(world, incoming.state);
  const bool observed = world.observed;
  if (observed) {
    incoming.link(links);
    witness.before(aborting);
  }
  {
    const GateScope changing(world, gate_changing);
    if (aborting) undo_unversioned(world);
    drop_orphans(world, incoming.state);
    exchange_state(world, incoming);
    world.expire_references();
  }
  if (observed) witness.after();
}

}  // namespace

void revert(WorldCore& world, const State& base) noexcept {
  // An abort cannot fail, so a hook that throws ends only the hooks.
  if (world.hooks != nullptr && RestoreWitness::is_wanted(*world.hooks)) {
    succeeds([&] { restore(world, base, Ids::exact, true); });
  }
  const GateScope changing(world, gate_changing);
  undo_unversioned(world);
  bool caches_hold = same_tables(world.state, base);
  world.close();
  ++world.revision;
  StateData abandoned = std::exchange<StateData>(world.state, share<StateData>(base));
  for (std::uint32_t id = 0; id < world.stores.size(); ++id) {
    if (world.stores[id] == nullptr) continue;
    const Store* kept = store_at(base, id);
    StoreData data = kept != nullptr ? share<StoreData>(*kept) : StoreData();
    if (!exchange_store(world, *world.stores[id], data)) caches_hold = false;
    clear_all(data);
  }
  if (!caches_hold) world.forget_tables();
  clear_all(abandoned);
  world.expire_references();
}

}  // namespace detail

void World::restore(const Snapshot& snapshot, Ids ids) {
  detail::WorldCore& world = detail::admit_between_ticks(*head_, "restore");
  if (!snapshot) {
    detail::fail(ErrorKind::misuse,
                 "cannot restore a Snapshot that was default-constructed or moved from");
  }
  detail::restore(world, detail::state_of(snapshot), ids, false);
}

}  // namespace weft
