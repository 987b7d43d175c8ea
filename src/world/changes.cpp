// Spawning one entity, and adding or removing its components. Each prepares all that can fail, and
// then commits.
#include "world/changes.hpp"

#include <algorithm>

#include "storage/index.hpp"
#include "storage/sparse.hpp"
#include "world/bundles.hpp"
#include "world/feed.hpp"
#include "world/witness.hpp"

namespace weft::detail {
namespace {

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
void prepare_values(WorldCore& world, const Edge& edge, Entity entity, Location location,
                    void* const* values) {
  const Family& family = world.family();
  for (const Edge::Part& part : edge.parts) {
    Store& store = *part.store;
    const void* value = *values++;
    if (store.type->info.indexed()) {
      prepare_index(world.state, store, entity, value);
      if (has_part(part, entity)) prepare_unindex(world.state, store, entity);
    }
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

void prepare_erasures(WorldCore& world, const Edge& edge, Entity entity) {
  for (const Edge::Part& part : edge.parts) {
    if (!has_part(part, entity)) continue;
    const TypeRecord& type = *part.store->type;
    std::uint32_t prepared = 0;
    if (!type.in_tables()) prepare_sparse_erase(world.family(), *part.store, entity, prepared);
    if (type.info.indexed()) prepare_unindex(world.state, *part.store, entity);
  }
}

void replace(const TypeRecord& type, void* held, void* value) noexcept {
  destroy_at(type.element, held);
  move_to_row(type, held, value);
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
        replace(type, dense_value(store, store.values, position), value);
      }
    } else if (!type.info.tag) {
      std::byte* page = store.values.at(chunk_of(location));
      std::byte* held = row_address(type.info, page, row_of(location));
      if (edge.moves) {
        move_to_row(type, held, value);
        if (!type.element.trivial()) ++header_of(page).count;
      } else {
        replace(type, held, value);
      }
    }
    if (!had && type.in_tables() && type.counted()) ++store.count;
    if (type.info.indexed()) {
      if (had) unindex(store, entity);
      index_value(world.state, store, entity);
    }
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

WEFT_INLINE void copy_plain_values(Vacancy vacancy, std::span<void* const> values) noexcept {
  for (const void* value : values) {
    if (const OpenColumn* column = *vacancy.columns++)
      copy_bytes(column->tail + vacancy.row * column->size, value, column->size);
  }
}

void erase_parts(const Edge& edge, Entity entity) noexcept {
  for (const Edge::Part& part : edge.parts) {
    if (!has_part(part, entity)) continue;
    if (part.store->type->info.indexed()) unindex(*part.store, entity);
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
  if (adding) {
    prepare_values(world, edge, entity, location, values);
  } else {
    prepare_erasures(world, edge, entity);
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
  if (bundle.has_lists && operation == Operation::add) {
    const Arguments listed(admit_change(head, "add"), bundle, values);
    return add_values(head, entity, bundle_with(core_of(head), listed.types), listed.values.data());
  }
  const bool unversioned =
      (head.gate & gate_restoring) != 0 &&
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

/// Moves a row between plain tables, if all is ready for that.
WEFT_INLINE Vacancy try_move(WorldHead& head, Operation operation, Entity entity,
                             const Bundle& bundle) noexcept {
  auto* slot = const_cast<Slot*>(find_slot(head.state, entity));
  if (slot == nullptr || head.gate != 0 || !head.state.slots.is_mine(entity.index() >> row_bits))
      [[unlikely]] {
    return {};
  }
  auto& world = static_cast<WorldCore&>(head);
  const Location hole = slot->location;
  OpenTable* from = world.tables.owner_of(chunk_of(hole));
  const Shortcut* way = from == nullptr ? nullptr : world.edges.shortcut(operation, bundle, *from);
  if (way == nullptr) [[unlikely]] {
    return {};
  }
  OpenTable& to = *way->to;
  Table& record = *to.record;
  const std::uint32_t row = record.tail_rows;
  const PlainRemoval removal(world.state, *way->from, hole);
  if (row >= to.room || !removal.try_take_entity()) [[unlikely]] {
    return {};
  }
  ++world.revision;
  slot->location = locate(record.last_chunk, row);
  record.tail_rows = row + 1;
  to.entities[row] = entity;
  return removal.take_values(way->targets, row);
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
  const auto column = [&](std::uint32_t index) {
    return index == none ? nullptr : to.columns + index;
  };
  const auto rest = std::ranges::transform(edge.destinations, edge.targets.begin(), column).out;
  std::ranges::transform(edge.parts, rest, column, &Edge::Part::column);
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
  if (!edge.plain) prepare_values(world, edge, make_entity(index, 0), location, values);

  const Entity entity = issue(world.state, location);
  if (edge.plain)
    copy_plain_values({edge.targets.data(), row_of(location)}, {values, edge.parts.size()});
  append_entity(to, entity);
  if (!edge.plain) commit_values(world, edge, entity, location, values);
  return entity;
}

Entity spawn_values(WorldHead& head, const Bundle& bundle, void* const* values) {
  if (head.gate != 0) admit_change(head, "spawn");
  auto& world = static_cast<WorldCore&>(head);
  if (bundle.has_lists) {
    const Arguments listed(world, bundle, values);
    return spawn_values(world, bundle_with(world, listed.types), listed.values.data());
  }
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
  const Vacancy vacancy = try_move_for_add(head, entity, bundle);
  if (vacancy.columns == nullptr)
    return change_in_full(head, Operation::add, entity, bundle, values);
  copy_plain_values(vacancy, {values, bundle.size});
  return true;
}

Vacancy try_move_for_add(WorldHead& world, Entity entity, const Bundle& bundle) noexcept {
  return try_move(world, Operation::add, entity, bundle);
}

Entity spawn(WorldHead& world, const Bundle& bundle, Values values) {
  return spawn_values(world, bundle, values.begin());
}

bool add(WorldHead& world, Entity entity, const Bundle& bundle, Values values) {
  return add_values(world, entity, bundle, values.begin());
}

bool remove(WorldHead& world, Entity entity, const Bundle& bundle) {
  return try_move(world, Operation::remove, entity, bundle).columns != nullptr ||
         change_in_full(world, Operation::remove, entity, bundle, nullptr);
}

}  // namespace weft::detail
