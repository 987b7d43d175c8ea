// Structural changes to one entity. Each prepares all that can fail, and then commits.
#include "world/changes.hpp"

#include <algorithm>

#include "storage/sparse.hpp"
#include "world/feed.hpp"
#include "world/witness.hpp"

namespace weft::detail {
namespace {

bool in_sparse_set(const Store& store, Entity entity) noexcept {
  return store.count != 0 && sparse_position(store, entity.index()) != 0;
}

/// Whether the entity has the part's type before the change.
bool has_part(const Edge::Part& part, Entity entity) noexcept {
  return part.store->type->in_tables() ? part.present : in_sparse_set(*part.store, entity);
}

void check_capacities(const Edge& edge, Entity entity) {
  for (const Edge::Part& part : edge.parts) {
    if (part.store->count == part.store->type->info.capacity && !has_part(part, entity)) {
      check_capacity(*part.store, 1);
    }
  }
}

/// Call it once the destination has its chunk.
void prepare_values(WorldCore& world, const Edge& edge, Entity entity, Location location) {
  const Family& family = world.family();
  for (const Edge::Part& part : edge.parts) {
    Store& store = *part.store;
    const bool stored = !store.type->info.tag;
    if (store.type->in_tables()) {
      if (stored && !edge.moves) own_page(store.values, family.tree, chunk_of(location));
    } else if (!in_sparse_set(store, entity)) {
      prepare_sparse_insert(family, store, entity, world.tables.keeper);
    } else if (stored) {
      own_page(store.values, family.tree,
               dense_page(store, sparse_position(store, entity.index()) - 1));
    }
    if (store.tracked) prepare_stamp(world.state, store, entity.index());
  }
}

void replace(const Element& element, void* held, void* value) noexcept {
  destroy_at(element, held);
  move_into(element, held, value);
}

/// `location` is where the entity now is.
void commit_values(WorldCore& world, const Edge& edge, Entity entity, Location location,
                   void* const* values) noexcept {
  for (const Edge::Part& part : edge.parts) {
    Store& store = *part.store;
    const TypeRecord& type = *store.type;
    void* value = *values++;
    const bool had = has_part(part, entity);
    if (!type.in_tables()) {
      if (!had) {
        sparse_insert(store, entity, value);
      } else if (!type.info.tag) {
        const std::uint32_t position = sparse_position(store, entity.index()) - 1;
        replace(type.element, dense_value(store, store.values, position), value);
      }
    } else if (!type.info.tag) {
      std::byte* page = store.values.at(chunk_of(location));
      std::byte* held = page + row_of(location) * type.element.size;
      if (edge.moves) {
        move_into(type.element, held, value);
        if (!type.element.trivial()) ++header_of(page).count;
      } else {
        replace(type.element, held, value);
      }
    }
    if (!had && type.in_tables() && type.counted()) ++store.count;
    if (!store.tracked) continue;
    if (had) {
      stamp_changed(store, entity.index(), chunk_of(location), world.state.clock);
    } else {
      stamp_added(world.state, store, entity.index(), chunk_of(location));
    }
  }
}

WEFT_INLINE Location next_row(const OpenTable& table) noexcept {
  return locate(table.record->last_chunk, table.record->tail_rows);
}

WEFT_INLINE void append_entity(OpenTable& table, Entity entity) noexcept {
  table.entities[table.record->tail_rows++] = entity;
}

WEFT_INLINE void copy_plain_values(const Edge& edge, const OpenTable& to,
                                   void* const* values) noexcept {
  const std::size_t row = to.record->tail_rows;
  for (const Edge::Part& part : edge.parts) {
    const void* value = *values++;
    if (part.column == none) continue;
    const OpenColumn& column = to.columns[part.column];
    copy_bytes(column.tail + row * column.size, value, column.size);
  }
}

void erase_parts(const Edge& edge, Entity entity) noexcept {
  for (const Edge::Part& part : edge.parts) {
    if (!has_part(part, entity)) continue;
    if (!part.store->type->in_tables()) {
      sparse_erase(*part.store, entity);
    } else if (part.store->type->counted()) {
      --part.store->count;
    }
  }
}

/// An `add` or a `remove` of any kind.
void change_entity(WorldCore& world, Edge& edge, Entity entity, Location location,
                   void* const* values, Witness* witness) {
  const bool adding = edge.operation == Operation::add;
  const GateScope changing(world, gate_changing);
  NewTableScope new_table(world);
  if (adding) check_capacities(edge, entity);
  OpenTable* from = nullptr;
  if (edge.moves) {
    world.tables.prepare_append(destination(world, edge));
    from = &world.tables.prepare_removal(location);
    world.tables.prepare_stamps(*edge.to, entity);
    own_slot(world.state, entity.index());
  }
  if (adding) prepare_values(world, edge, entity, location);
  for (const Edge::Part& part : edge.parts) {
    if (!adding && !part.store->type->in_tables() && in_sparse_set(*part.store, entity)) {
      prepare_sparse_erase(world.family(), *part.store, entity);
    }
  }
  if (witness != nullptr) witness->before();
  new_table.keep();

  if (from != nullptr) {
    const Location hole = std::exchange(location, next_row(*edge.to));
    world.tables.carry_stamps(*edge.layout, entity, chunk_of(hole), chunk_of(location));
    world.tables.take_row(*from, hole, edge.to, edge.destinations.data());
    append_entity(*edge.to, entity);
    slot_at(world.state, entity.index()).location = location;
  }
  if (adding) {
    commit_values(world, edge, entity, location, values);
  } else {
    erase_parts(edge, entity);
  }
}

void change_with_witness(WorldCore& world, Edge& edge, Entity entity, Location location,
                         void* const* values) {
  retire_feeds(world);
  const HookScope scope(world);
  {
    Witness witness(world, entity, edge);
    change_entity(world, edge, entity, location, values, &witness);
    witness.after();
  }
  scope.settle();
}

[[gnu::noinline]] bool change_in_full(WorldHead& head, Operation operation, Entity entity,
                                      const Bundle& bundle, void* const* values) {
  if (find_slot(head.state, entity) == nullptr) return false;
  const bool unversioned =
      std::all_of(bundle.types, bundle.types + bundle.size,
                  [](const TypeInfo* type) { return type->storage == Storage::unversioned; });
  WorldCore& world =
      admit_change(head, operation == Operation::add ? "add" : "remove", unversioned);
  const Location location = slot_at(world.state, entity.index()).location;
  ++world.revision;
  Edge& edge =
      world.edges.find(world, operation, bundle, chunk_at(world.state, chunk_of(location)).table);
  if (edge.observed) {
    change_with_witness(world, edge, entity, location, values);
  } else {
    change_entity(world, edge, entity, location, values, nullptr);
  }
  if (world.gate != 0) world.expire_references();
  return true;
}

/// Moves a row between plain tables, if all is ready for that. `fill(edge, to)` comes first.
template <class Fill>
WEFT_INLINE bool try_move(WorldHead& head, Operation operation, Entity entity, const Bundle& bundle,
                          const Fill& fill) noexcept {
  auto* slot = const_cast<Slot*>(find_slot(head.state, entity));
  if (slot == nullptr || head.gate != 0 || !head.state.slots.is_mine(entity.index() >> row_bits))
    return false;
  auto& world = static_cast<WorldCore&>(head);
  const Location location = slot->location;
  OpenTable* from = world.tables.ready_for_removal(location);
  const Edge* edge = from == nullptr ? nullptr : world.edges.known(operation, bundle, from->index);
  if (edge == nullptr || !edge->plain || edge->observed ||
      edge->to->record->tail_rows >= edge->to->room)
    return false;
  OpenTable& to = *edge->to;
  ++world.revision;
  fill(*edge, to);
  const Location next = next_row(to);
  append_entity(to, entity);
  world.tables.take_plain_row(*from, location, edge->targets.data(), row_of(next));
  slot->location = next;
  return true;
}

void remember_route(WorldCore& world, const Edge& edge) noexcept {
  if (!edge.plain || edge.parts.size() > Route::max_size) return;
  Route& route = world.routes[edge.bundle->hash % WorldHead::route_slots];
  route = {edge.bundle, edge.to, {}};
  for (std::size_t i = 0; i < edge.parts.size(); ++i) {
    route.columns[i] = static_cast<std::uint8_t>(edge.parts[i].column);
  }
  world.slot_limit = slot_capacity(world.state);
}

[[gnu::noinline]] void destroy_in_full(WorldCore& world, Entity entity, Location location,
                                       bool observed) {
  OpenTable& table = world.tables.prepare_removal(location);
  const GateScope changing(world, gate_changing);
  for (Store* store : world.sparse_stores) {
    if (in_sparse_set(*store, entity)) prepare_sparse_erase(world.family(), *store, entity);
  }
  Slot& slot = own_slot(world.state, entity.index());
  if (observed) witness_destruction(world, {&entity, 1});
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

}  // namespace

void check_capacity(const Store& store, std::size_t extra) {
  const TypeInfo& type = store.type->info;
  if (type.capacity != no_capacity && extra > type.capacity - store.count) {
    fail(ErrorKind::limit, "cannot add ", extra, " more of ", type, ": there are ", store.count,
         " and its capacity is ", type.capacity, "; remove some or raise Traits::capacity");
  }
}

OpenTable& destination(WorldCore& world, Edge& edge) {
  if (edge.to != nullptr) return *edge.to;
  OpenTable& to = world.tables.find_or_add(*edge.layout);
  // A plain destination holds the source's other types, so they are plain too.
  edge.plain = to.plain && std::ranges::all_of(edge.parts, [](const Edge::Part& part) {
                 return is_plain_column(*part.store);
               });
  for (std::size_t i = 0; i < edge.targets.size(); ++i) {
    if (edge.destinations[i] != none) edge.targets[i] = to.columns + edge.destinations[i];
  }
  edge.to = &to;
  return to;
}

Entity spawn_by(WorldCore& world, Edge& edge, void* const* values, std::size_t wanted) {
  ++world.revision;
  OpenTable& to = destination(world, edge);
  const GateScope changing(world, gate_changing);
  world.tables.prepare_append(to, wanted);
  const std::uint32_t index = prepare_issue(world.state);
  const Location location = next_row(to);
  if (!edge.plain) prepare_values(world, edge, make_entity(index, 0), location);

  const Entity entity = issue(world.state, location);
  if (edge.plain) copy_plain_values(edge, to, values);
  append_entity(to, entity);
  if (!edge.plain) commit_values(world, edge, entity, location, values);
  return entity;
}

Entity spawn_values(WorldHead& head, const Bundle& bundle, void* const* values) {
  if (head.gate != 0) admit_change(head, "spawn");
  auto& world = static_cast<WorldCore&>(head);
  check_entity_limit(world.state, 1);
  Edge& edge = world.edges.find(world, Operation::spawn, bundle, none);
  if (!edge.plain) {
    for (const Edge::Part& part : edge.parts) check_capacity(*part.store, 1);
  }
  if (edge.observed) prepare_spawns(world, edge, 1);
  NewTableScope new_table(world);
  const Entity entity = spawn_by(world, edge, values, 1);
  new_table.keep();
  if (edge.observed) {
    witness_spawns(world, edge, 1);
  } else {
    remember_route(world, edge);
  }
  if (world.gate != 0) world.expire_references();
  return entity;
}

bool add_values(WorldHead& head, Entity entity, const Bundle& bundle, void* const* values) {
  const auto copy = [&](const Edge& edge, const OpenTable& to) {
    copy_plain_values(edge, to, values);
  };
  return try_move(head, Operation::add, entity, bundle, copy) ||
         change_in_full(head, Operation::add, entity, bundle, values);
}

bool try_move_for_add(WorldHead& world, Entity entity, const Bundle& bundle,
                      void** places) noexcept {
  return try_move(world, Operation::add, entity, bundle,
                  [&](const Edge& edge, const OpenTable& to) { find_places(edge, to, places); });
}

void destroy_alive(WorldCore& world, Entity entity, Location location) {
  ++world.revision;
  OpenTable* table = world.tables.ready_for_removal(location);
  bool plain =
      table != nullptr && table->plain && world.state.slots.is_mine(entity.index() >> row_bits);
  for (const Store* store : world.sparse_stores) plain = plain && !in_sparse_set(*store, entity);
  if (!plain) {
    destroy_in_full(world, entity, location, false);
    return;
  }
  world.tables.take_plain_row(*table, location, nullptr, 0);
  vacate(world.state, slot_at(world.state, entity.index()), entity.index());
}

Entity spawn(WorldHead& world, const Bundle& bundle, Values values) {
  return spawn_values(world, bundle, values.begin());
}

bool add(WorldHead& world, Entity entity, const Bundle& bundle, Values values) {
  return add_values(world, entity, bundle, values.begin());
}

bool remove(WorldHead& world, Entity entity, const Bundle& bundle) {
  return try_move(world, Operation::remove, entity, bundle,
                  [](const Edge& /*edge*/, const OpenTable& /*to*/) {}) ||
         change_in_full(world, Operation::remove, entity, bundle, nullptr);
}

bool destroy(WorldHead& world, Entity entity) {
  const Slot* slot = find_slot(world.state, entity);
  if (slot == nullptr) return false;
  if (world.gate != 0) admit_change(world, "destroy");
  auto& core = static_cast<WorldCore&>(world);
  if (core.observed && is_observed(core, entity)) {
    destroy_with_witness(core, entity, slot->location);
  } else {
    destroy_alive(core, entity, slot->location);
  }
  if (core.gate != 0) core.expire_references();
  return true;
}

}  // namespace weft::detail
