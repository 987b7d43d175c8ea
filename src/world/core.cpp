#include "world/core.hpp"

#include <algorithm>

#include "weft/world/contents.hpp"
#include "world/hooks.hpp"

namespace weft::detail {
namespace {

enum Enrolment : std::uint8_t {
  enrolled_sponsor = 1,
  enrolled_trait_hooks = 2,
  enrolled_system_hooks = 4
};

State empty_in(Family& family) noexcept {
  State state;
  state.family = &family;
  return state;
}

/// Names the running system, if there is one, at the start of a message.
template <class... Parts>
[[noreturn]] void fail_in(const WorldCore& world, const Parts&... parts) {
  if (world.running_system == nullptr) fail(ErrorKind::misuse, parts...);
  fail(ErrorKind::misuse, "in system ", *world.running_system, ": ", parts...);
}

[[noreturn]] void fail_busy(const WorldCore& world, std::string_view call) {
  fail_in(world, call,
          " is not allowed during a pass, a hook, a tick or another change; call it after that "
          "returns");
}

constexpr std::string_view only_unversioned =
    " would change versioned data, but a hook with on_restore may change only unversioned data";

}  // namespace

WorldCore::WorldCore(Family& family)
    : WorldHead{.state = empty_in(family), .pool = &family.pool},
      stores(pool),
      sparse_stores(pool),
      event_stores(pool),
      indexed_stores(pool),
      tables(state),
      edges(*pool),
      retired(*pool),
      feeds(pool) {}

// Entities go first, then hooks, then resources, so that each may use those after it.
WorldCore::~WorldCore() {
  if (hooks != nullptr) hooks->bid_farewell();
  gate |= gate_changing;
  if (mailbox != nullptr) std::exchange(mailbox, nullptr)->dispose(*pool);
  drop_attachments();
  forget_tables();
  state.slot_count = state.alive = 0;
  state.ties = 0;
  clear(state.tables);
  retired.flush();
  for (std::size_t id = 0; id < stores.size(); ++id) {  // NOLINT(*-loop-convert): it may grow
    if (stores[id] == nullptr) continue;
    stores[id]->count = 0;
    clear(stores[id]->values);
    clear(stores[id]->annex);
  }
  if (hooks != nullptr) pool->unmake(std::exchange(hooks, nullptr));
  for (std::size_t id = stores.size(); id-- > 0;) {
    if (stores[id] != nullptr) clear_all<StoreData>(*stores[id]);
  }
  retired.flush();
  for (Store* store : stores) {
    if (store == nullptr) continue;
    clear_all<StoreData>(*store);
    pool->unmake(store);
  }
  clear_all<StateData>(state);
}

Store& WorldCore::store_for(const TypeInfo& type) {
  TypeSlot& slot = types[type.hash % type_slots];
  if (slot.type == &type) return *slot.store;
  Store& store = store_for(family().enrol(type));
  // Another library's descriptor of the same type.
  if (slot.store == &store && type.record == nullptr && type.keeper == nullptr) slot.type = &type;
  return store;
}

Store& WorldCore::store_for(const TypeRecord& type) {
  Store& store =
      type.id < stores.size() && stores[type.id] != nullptr ? *stores[type.id] : make_store(type);
  enrol(store);
  TypeSlot& slot = types[type.info.hash % type_slots];
  if (slot.type == nullptr) slot = {type.first_address, &store};
  return store;
}

// A step that fails is taken again when the type is next named. Hooks name their own type, so a
// step counts as taken while it runs.
void WorldCore::enrol(Store& store) {
  const auto once = [&](std::uint8_t step, const auto& take) {
    if ((store.enrolled & step) != 0) return;
    store.enrolled |= step;
    Finally undo([&] {
      store.enrolled &= static_cast<std::uint8_t>(~step);
      TypeSlot& slot = types[store.type->info.hash % type_slots];
      if (slot.store == &store) slot = {};
      if (hooks != nullptr) hooks->remove_declared(store, step == enrolled_system_hooks);
    });
    take();
    undo.dismiss();
  };
  if (sponsor != nullptr) once(enrolled_sponsor, [&] { sponsor->admit(store); });
  if ((gate & gate_partial) != 0 || hookless) return;
  if (const InstallHooks install = store.type->info.install_hooks) {
    once(enrolled_trait_hooks, [&] { install(*this); });
  }
  if (const InstallHooks install = store.type->install_system_hooks.load()) {
    once(enrolled_system_hooks, [&] { install(*this); });
  }
}

Store& WorldCore::make_store(const TypeRecord& type) {
  if (type.id >= stores.size()) stores.resize(type.id + 1);
  state.stores = stores.data();
  state.store_count = static_cast<std::uint32_t>(stores.size());
  event_stores.reserve(stores.capacity());
  if (!type.in_tables()) make_room(sparse_stores);
  if (type.info.indexed()) make_room(indexed_stores);

  auto* store = pool->make<Store>();
  store->type = &type;
  stores[type.id] = store;
  if (type.info.indexed()) indexed_stores.push_back(store);
  if (type.is_named(type_name<UnmetTypes>)) unmet = store;
  if (!type.in_tables()) {
    const auto name = [](const Store* other) { return std::string_view(other->type->text); };
    sparse_stores.insert(std::ranges::upper_bound(sparse_stores, name(store), {}, name), store);
  }
  return *store;
}

void WorldCore::track(Store& store) noexcept {
  if (store.tracked) return;
  store.tracked = true;
  forget_tables();
}

void WorldCore::note_events(Store& store) noexcept {
  if (!std::exchange(store.has_events, true)) event_stores.push_back(&store);
}

void WorldCore::observers_changed() noexcept {
  fully_observed = entity_feed != nullptr || (hooks != nullptr && hooks->any_universal());
  observed = fully_observed || std::ranges::any_of(stores, [](const Store* store) {
               return store != nullptr && store->observed != 0;
             });
  std::ranges::fill(routes, Route{});
  edges.note_observers(*this);
  ++revision;
}

void WorldCore::close() noexcept {
  tables.close_all();
  slot_limit = 0;
  pages_changed();
}

void WorldCore::forget_tables() noexcept {
  close();
  ++revision;
  std::ranges::fill(routes, Route{});
  edges.clear();
  tables.forget();
  ++table_epoch;
}

void WorldCore::drop_attachments() noexcept {
  for (Attachment** attachment : {&schedule_cache, &query_cache, &copier, &reaper, &bundles}) {
    if (*attachment != nullptr) std::exchange(*attachment, nullptr)->dispose(*pool);
  }
}

void WorldCore::expire_references() noexcept {
  if ((gate & gate_retired) == 0) return;
  const GateScope changing(*this, gate_changing);
  retired.flush();
  gate &= ~gate_retired;
}

void WorldCore::dismiss_sponsor() noexcept {
  sponsor = nullptr;
  for (Store* store : stores) {
    if (store == nullptr) continue;
    store->enrolled &= static_cast<std::uint8_t>(~enrolled_sponsor);
    store->observed &= static_cast<std::uint8_t>(~observer_abort);
  }
  observers_changed();
}

void fail_unshareable(const TypeInfo& type) {
  fail(ErrorKind::misuse, "a SharedWorld cannot hold a ", type,
       ", which cannot be copied; make it copyable, or set Traits<", type,
       ">::storage to Storage::unversioned");
}

void fail_moved_from() {
  fail(ErrorKind::misuse, "this World was moved from; assign a World to it before changing it");
}

void fail_outside_transaction() {
  fail(ErrorKind::misuse,
       "this World belongs to a SharedWorld, and was used outside a transaction through an old "
       "reference or Query; get those from the transaction that uses them");
}

Pool& require_pool(Pool* pool) {
  if (pool == nullptr) fail_moved_from();
  return *pool;
}

WorldCore& admit_change(WorldHead& head, std::string_view call, bool unversioned) {
  WorldCore& world = core_of(head);
  if (world.gate >= gate_pass || (world.gate & gate_parallel) != 0) {
    fail_in(world, call,
            " is a structural change, which is not allowed during a pass or a hook; take Commands& "
            "as a parameter of the outermost one and make the change through it");
  }
  if ((world.gate & gate_restoring) != 0 && !unversioned) {
    fail_in(world, call, only_unversioned);
  }
  if ((world.gate & gate_changing) != 0) {
    fail_in(world, call,
            " was called by a component's constructor or destructor while the world was "
            "changing; make the change afterwards");
  }
  return world;
}

WorldCore& admit_outside_passes(WorldHead& head, std::string_view call) {
  WorldCore& world = core_of(head);
  if ((world.gate & ~gate_retired) != 0) fail_busy(world, call);
  return world;
}

WorldCore& admit_between_ticks(WorldHead& head, std::string_view call) {
  WorldCore& world = admit_outside_passes(head, call);
  if (world.in_tick || (world.hooks != nullptr && world.hooks->busy())) fail_busy(world, call);
  return world;
}

void check_write(const WorldCore& world, const TypeInfo& type, std::uint32_t readers,
                 bool resource) {
  if ((world.gate & gate_shared) != 0) fail_outside_transaction();
  if ((world.gate & gate_parallel) != 0) {
    fail_in(world, "write access to ", type,
            " through a captured World, in an each that may run on any thread; use Commands&, "
            "Effects or Out, or ask for <const ",
            type, "> to read");
  }
  if ((world.gate & gate_restoring) != 0 && type.storage != Storage::unversioned) {
    fail_in(world, "write access to ", type, only_unversioned);
  }
  if (readers != 0) {
    fail_in(world, "write access to ", type, " during a pass that only reads it; take ",
            resource ? "Res<" : "", type, resource ? ">" : "&",
            " as a parameter, use Commands&, or ask for <const ", type, "> to read");
  }
}

}  // namespace weft::detail
