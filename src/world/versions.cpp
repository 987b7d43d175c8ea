// Snapshots, and restoring them.
#include <algorithm>

#include "storage/sparse.hpp"
#include "weft/world/world.hpp"
#include "world/core.hpp"

namespace weft {
namespace detail {
namespace {

/// One block: this, then the stores, then the pointers to them.
struct FrozenState : State {
  mutable std::atomic<std::uint32_t> references{1};
  std::size_t size = 0;
};

void check_copyable(const Store& store) {
  const TypeRecord& type = *store.type;
  const bool held = (store.count != 0 && !type.info.tag) || store.resource.size != 0 ||
                    store.input.size != 0 || store.last_events.size != 0;
  if (held && type.versioned() && !type.info.copyable) {
    fail(ErrorKind::misuse, "cannot take a snapshot while the world holds a ", type.info,
         ", which cannot be copied; make it copyable, or set Traits<", type.info,
         ">::storage to Storage::unversioned");
  }
}

const State* freeze(WorldCore& world) {
  std::size_t used = 0;
  for (const Store* store : world.stores) {
    if (store == nullptr) continue;
    check_copyable(*store);
    ++used;
  }
  const std::size_t size =
      sizeof(FrozenState) + used * sizeof(Store) + world.stores.size() * sizeof(Store*);
  auto* frozen = ::new (world.pool->allocate(size, alignof(FrozenState))) FrozenState;
  auto* next = reinterpret_cast<Store*>(frozen + 1);
  world.close();
  void_all_marks<StateData>(world.state);
  static_cast<StateData&>(*frozen) = share<StateData>(world.state);
  frozen->size = size;
  frozen->family = &world.family();
  frozen->family->retain();
  frozen->stores = reinterpret_cast<Store**>(next + used);
  for (Store* store : world.stores) {
    Store* copy = store == nullptr ? nullptr : ::new (next++) Store;
    frozen->stores[frozen->store_count++] = copy;
    if (store == nullptr) continue;
    copy->type = store->type;
    if (store->type->versioned()) {
      void_all_marks<StoreData>(*store);
      static_cast<StoreData&>(*copy) = share<StoreData>(*store);
    } else {
      copy->tracked = store->tracked;
      copy->system = store->system;
      copy->system.initialised = false;
    }
  }
  return frozen;
}

/// Data on its way into a world, and then the data that it replaced.
struct Incoming {
  explicit Incoming(WorldCore& world) : stores(world.pool) { state.family = &world.family(); }
  Incoming(const Incoming&) = delete;
  Incoming& operator=(const Incoming&) = delete;
  ~Incoming() {
    for (StoreData& store : stores) clear(store.values);
    for (StoreData& store : stores) clear_all(store);
    clear_all<StateData>(state);
  }

  State state;
  Vector<StoreData> stores;  ///< By type id.
};

void gather(WorldCore& world, const State& snapshot, Incoming& incoming) {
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
      if (store != nullptr) incoming.stores[store->type->id] = share<StoreData>(*store);
    }
  } else {
    import_state(snapshot, world.family(), incoming.state, incoming.stores);
  }
  incoming.state.max_entities = world.state.max_entities;
}

bool same_tables(const State& a, const State& b) noexcept {
  return a.tables.size == b.tables.size &&
         (a.tables.size == 0 || tables_of(a).back().serial == tables_of(b).back().serial);
}

/// An unversioned set's pages are never shared, so erasing from it cannot fail.
void keep_unversioned(Store& store, const StoreData& incoming, const State& restored) noexcept {
  for (std::uint32_t position = store.count; position-- > 0;) {
    const Entity owner = dense_owner(store, position);
    if (find_slot(restored, owner) == nullptr) sparse_erase(store, owner);
  }
  const bool initialised = store.system.initialised;
  store.system = incoming.system;
  store.system.initialised = initialised;
  store.tracked = store.tracked || incoming.tracked;
  if (store.tracked) rewind_stamps(store, restored.clock);
}

void exchange_state(WorldCore& world, Incoming& incoming) noexcept {
  for (std::size_t id = 0; id < incoming.stores.size(); ++id) {
    Store* store = world.stores[id];
    if (store != nullptr && !store->type->versioned()) {
      keep_unversioned(*store, incoming.stores[id], incoming.state);
    }
  }
  bool caches_hold = same_tables(world.state, incoming.state);
  world.close();
  std::swap<StateData>(world.state, incoming.state);
  for (std::size_t id = 0; id < incoming.stores.size(); ++id) {
    Store* store = world.stores[id];
    if (store == nullptr || !store->type->versioned()) continue;
    caches_hold = caches_hold && store->tracked == incoming.stores[id].tracked;
    std::swap<StoreData>(*store, incoming.stores[id]);
    if (store->input.size != 0 || store->last_events.size != 0) world.note_events(*store);
  }
  if (!caches_hold) world.forget_tables();
}

}  // namespace

void retain_snapshot(const State& state) noexcept {
  static_cast<const FrozenState&>(state).references.fetch_add(1, std::memory_order_relaxed);
}

void release_snapshot(const State& state) noexcept {
  auto& frozen = const_cast<FrozenState&>(static_cast<const FrozenState&>(state));
  if (frozen.references.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  for (Store* store : stores_of(frozen)) {
    if (store != nullptr) clear_all<StoreData>(*store);
  }
  clear_all<StateData>(frozen);
  Family& family = *frozen.family;
  family.pool.deallocate(&frozen, frozen.size, alignof(FrozenState));
  family.release();
}

}  // namespace detail

Snapshot World::snapshot() const {
  detail::WorldCore& world = detail::admit_between_ticks(*head_, "snapshot");
  Snapshot snapshot(detail::freeze(world));
  world.expire_references();
  return snapshot;
}

void World::restore(const Snapshot& snapshot, Ids ids) {
  detail::WorldCore& world = detail::admit_between_ticks(*head_, "restore");
  if (!snapshot) {
    detail::fail(ErrorKind::misuse,
                 "cannot restore a Snapshot that was default-constructed or moved from");
  }
  const detail::GateScope changing(world, detail::gate_changing);
  detail::Incoming incoming(world);
  detail::gather(world, *snapshot.state_, incoming);
  if (ids == Ids::fresh) detail::forbid_reissue(incoming.state, world.state);
  detail::exchange_state(world, incoming);
  world.expire_references();
}

}  // namespace weft
