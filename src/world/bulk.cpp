// Spawning many entities, and reordering rows. Each succeeds or fails as a whole.
#include <algorithm>

#include "world/changes.hpp"
#include "world/witness.hpp"

namespace weft::detail {
namespace {

/// Row `i` of one column of a table takes the value at `order[i]`, by way of `spare`.
void permute(const State& state, const Table& table, const PageMap& column, const Element& element,
             std::span<const Location> order, std::byte* spare) noexcept {
  std::byte* const* pages = column.pages;
  const auto shift = [&](std::byte* to, std::byte* from) {
    element.move(to, from);
    element.destroy(from, 1);
  };
  with_size(element.size, [&](auto size) {
    std::byte* next = spare;
    for (const Location from : order) {
      std::byte* value = pages[chunk_of(from)] + row_of(from) * size;
      if (element.trivial()) {
        std::memcpy(next, value, size);
      } else {
        shift(next, value);
      }
      next += size;
    }
  });
  for (std::uint32_t chunk = table.first_chunk; chunk != none;
       chunk = chunk_at(state, chunk).next) {
    const std::size_t size = rows_in(table, chunk) * element.size;
    if (element.trivial()) {
      std::memcpy(pages[chunk], spare, size);
    } else {
      for (std::size_t at = 0; at < size; at += element.size) shift(pages[chunk] + at, spare + at);
    }
    spare += size;
  }
}

void permute_lanes(const State& state, const Table& table, const Store& store,
                   std::span<const Location> order, std::byte* spare) noexcept {
  const TypeInfo& type = store.type->info;
  std::byte* next = spare;
  for (const Location from : order) {
    type.lanes.load(next, row_address(type, store.values.at(chunk_of(from)), row_of(from)));
    next += type.lifetime.size;
  }
  for (std::uint32_t chunk = table.first_chunk; chunk != none;
       chunk = chunk_at(state, chunk).next) {
    for (std::uint32_t row = 0; row < rows_in(table, chunk); ++row, spare += type.lifetime.size) {
      type.lanes.store(row_address(type, store.values.at(chunk), row), spare);
    }
  }
}

void reorder_table(WorldCore& world, std::span<const Location> order, std::byte* spare) noexcept {
  const State& state = world.state;
  const Table& table = table_at(state, order[0]);
  const bool plain = world.tables.own_chunk(table.first_chunk).plain;
  for (const TypeRecord* type : table.layout->columns) {
    const Store& store = *world.stores[type->id];
    if (type->info.in_lanes()) {
      permute_lanes(state, table, store, order, spare);
    } else {
      permute(state, table, store.values, type->element, order, spare);
    }
  }
  permute(state, table, state.entities, world.family().entity_element, order, spare);
  for (std::uint32_t chunk = table.first_chunk; chunk != none;
       chunk = chunk_at(state, chunk).next) {
    const std::span<const Entity> entities(entities_in(state, chunk), rows_in(table, chunk));
    Location place = locate(chunk, 0);
    for (const Entity entity : entities) {
      Location& location = slot_at(state, entity.index()).location;
      if (!plain) world.tables.carry_stamps(*table.layout, entity, chunk_of(location), chunk);
      location = place++;
    }
  }
}

}  // namespace

SpawnRun::SpawnRun(WorldHead& world, const Bundle& bundle, std::size_t count)
    : world_(world),
      wanted_(count),
      slots_before_(world.state.slot_count),
      tables_before_(world.state.tables.size) {
  WorldCore& core = admit_change(world, "spawn_many");
  check_entity_limit(core.state, count);
  if (count != 0) {
    edge_ = &core.edges.find(core, Operation::spawn, bundle, none);
    for (const Edge::Part& part : edge_->parts) check_capacity(*part.store, count);
    NewTableScope new_table(core);
    destination(core, *edge_);
    new_table.keep();
    plain_ = edge_->plain;
  }
  // The function may hold references into pages that the new rows make grow.
  core.tables.keeper = core.retire();
  core.gate += gate_pass;
}

void SpawnRun::end_pass() noexcept {
  static_cast<WorldCore&>(world_).tables.keeper = nullptr;
  world_.gate -= gate_pass;
}

void SpawnRun::finish() {
  auto& core = static_cast<WorldCore&>(world_);
  const bool observed = spawned_ != 0 && edge_->observed;
  if (observed) prepare_spawns(core, *edge_, spawned_);
  finished_ = true;
  end_pass();
  if (observed) witness_spawns(core, *edge_, spawned_);
}

SpawnRun::~SpawnRun() {
  auto& core = static_cast<WorldCore&>(world_);
  if (!finished_) {
    end_pass();
    const NewTableScope new_table(core, tables_before_);
    for (; spawned_ != 0; --spawned_) {
      const Table& table = tables_of(core.state)[edge_->to->index];
      const std::uint32_t chunk =
          table.tail_rows != 0 ? table.last_chunk : chunk_at(core.state, table.last_chunk).previous;
      unspawn(core, entities_in(core.state, chunk)[rows_in(table, chunk) - 1], slots_before_);
    }
  }
  core.expire_references();
}

std::uint32_t SpawnRun::next_rows(void** columns) {
  auto& core = static_cast<WorldCore&>(world_);
  OpenTable& table = *edge_->to;
  ++core.revision;
  core.tables.prepare_append(table, wanted_ - spawned_);
  const std::uint32_t row = table.record->tail_rows;
  find_places(*edge_, table, columns);
  return static_cast<std::uint32_t>(std::min<std::size_t>(table.room - row, wanted_ - spawned_));
}

void SpawnRun::commit_rows(std::uint32_t count) {
  OpenTable& table = *edge_->to;
  Table& record = *table.record;
  const std::uint32_t before = spawned_;
  const Finally count_rows([&] { record.tail_rows += spawned_ - before; });
  ++world_.revision;
  issue_run(world_.state, locate(record.last_chunk, record.tail_rows),
            table.entities + record.tail_rows, count, spawned_);
}

void SpawnRun::add(Values values) {
  spawn_by(static_cast<WorldCore&>(world_), *edge_, values.begin(), wanted_ - spawned_);
  ++spawned_;
}

void reorder_rows(WorldCore& world, std::span<const Location> order) {
  const GateScope changing(world, gate_changing);
  State& state = world.state;
  ++world.revision;
  std::size_t size = 0;
  std::size_t alignment = alignof(Entity);
  for (std::size_t first = 0; first < order.size(); first += table_at(state, order[first]).rows()) {
    const Table table = table_at(state, order[first]);
    for (std::uint32_t chunk = table.first_chunk; chunk != none;
         chunk = chunk_at(state, chunk).next) {
      const OpenTable& open = world.tables.own_chunk(chunk);
      for (const Entity entity : std::span(entities_in(state, chunk), rows_in(table, chunk))) {
        own_slot(state, entity.index());
        if (!open.plain) world.tables.prepare_stamps(open, entity);
      }
    }
    size = std::max(size, table.rows() * sizeof(Entity));
    for (const TypeRecord* type : table.layout->columns) {
      size = std::max(size, table.rows() * type->element.size);
      alignment = std::max(alignment, type->element.alignment);
    }
  }
  auto* spare = static_cast<std::byte*>(world.pool->allocate(size, alignment));
  while (!order.empty()) {
    const std::size_t rows = table_at(state, order[0]).rows();
    reorder_table(world, order.first(rows), spare);
    order = order.subspan(rows);
  }
  world.pool->deallocate(spare, size, alignment);
  world.expire_references();
}

}  // namespace weft::detail
