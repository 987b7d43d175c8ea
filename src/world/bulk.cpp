// Changes to many entities that succeed or fail as one.
#include <algorithm>

#include "storage/sparse.hpp"
#include "world/changes.hpp"

namespace weft::detail {
namespace {

/// After this, the entity's row can be moved or removed without failing.
void prepare_row(WorldCore& world, Entity entity) {
  const Location location = own_slot(world.state, entity.index()).location;
  const OpenTable& table = world.tables.own_chunk(chunk_of(location));
  if (!table.plain) world.tables.prepare_stamps(table, entity);
}

void prepare_last_rows(WorldCore& world, std::uint32_t index, std::uint32_t count) {
  for (std::uint32_t chunk = tables_of(world.state)[index].last_chunk; count != 0;
       chunk = chunk_at(world.state, chunk).previous) {
    std::uint32_t row = rows_in(tables_of(world.state)[index], chunk);
    for (; row != 0 && count != 0; --count)
      prepare_row(world, entities_in(world.state, chunk)[--row]);
  }
}

/// Row `i` of the table takes the values of the row where `order[i]` is. `places` lists the
/// table's rows, and `spare` has room for any one value.
void permute(WorldCore& world, const Layout& layout, std::span<const Entity> order,
             std::span<const Location> places, std::span<std::uint32_t> sources,
             void* spare) noexcept {
  const State& state = world.state;
  for (const TypeRecord* type : layout.columns) {
    for (std::size_t i = 0; i < order.size(); ++i) {
      const Location location = slot_at(state, order[i].index()).location;
      sources[i] = chunk_at(state, chunk_of(location)).first_row + row_of(location);
    }
    const Element& element = type->element;
    const PageMap& pages = world.stores[type->id]->values;
    const auto at = [&](std::uint32_t row) {
      return pages.at(chunk_of(places[row])) + row_of(places[row]) * element.size;
    };
    const auto shift = [&](void* to, void* from) {
      move_into(element, to, from);
      destroy_at(element, from);
    };
    for (std::uint32_t first = 0; first < order.size(); ++first) {
      if (sources[first] == first) continue;
      shift(spare, at(first));
      std::uint32_t row = first;
      for (; sources[row] != first; row = std::exchange(sources[row], row)) {
        shift(at(row), at(sources[row]));
      }
      shift(at(row), spare);
      sources[row] = row;
    }
  }
  for (std::size_t i = 0; i < order.size(); ++i) {
    Location& location = slot_at(state, order[i].index()).location;
    world.tables.carry_stamps(layout, order[i], chunk_of(location), chunk_of(places[i]));
    location = places[i];
    entities_in(state, chunk_of(location))[row_of(location)] = order[i];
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

SpawnRun::~SpawnRun() {  // NOLINT(bugprone-exception-escape): it owns every page that it touches
  auto& core = static_cast<WorldCore&>(world_);
  core.tables.keeper = nullptr;
  core.gate -= gate_pass;
  if (!finished_) {
    const NewTableScope new_table(core, tables_before_);
    for (; spawned_ != 0; --spawned_) {
      const Table& table = tables_of(core.state)[edge_->to->index];
      const std::uint32_t chunk =
          table.tail_rows != 0 ? table.last_chunk : chunk_at(core.state, table.last_chunk).previous;
      const std::uint32_t row = rows_in(table, chunk) - 1;
      const Entity entity = entities_in(core.state, chunk)[row];
      destroy_alive(core, entity, locate(chunk, row));
      unissue(core.state, entity, slots_before_);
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
  for (const Edge::Part& part : edge_->parts) {
    const OpenColumn* column = part.column == none ? nullptr : table.columns + part.column;
    *columns++ = column == nullptr ? nullptr : column->tail + row * column->size;
  }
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

void destroy_many(WorldCore& world, std::span<const Entity> entities) {
  if (entities.empty()) return;
  const GateScope changing(world, gate_changing);
  State& state = world.state;
  ++world.revision;
  reserve(state.chunks, world.family().chunk_element, state.chunks.size);
  Vector<std::uint32_t> losses(state.tables.size, world.pool);
  for (const Entity entity : entities) {
    prepare_row(world, entity);
    ++losses[chunk_at(state, chunk_of(slot_at(state, entity.index()).location)).table];
  }
  for (std::uint32_t table = 0; table < losses.size(); ++table) {
    prepare_last_rows(world, table, losses[table]);
  }
  for (Store* store : world.sparse_stores) {
    const auto in_set = [&](Entity entity) { return sparse_position(*store, entity.index()) != 0; };
    if (store->count != 0 && std::ranges::any_of(entities, in_set)) {
      own_sparse_set(world.family(), *store);
    }
  }
  for (const Entity entity : entities) {
    destroy_alive(world, entity, slot_at(state, entity.index()).location);
  }
  world.expire_references();
}

void reorder_rows(WorldCore& world, std::span<const Entity> order) {
  const GateScope changing(world, gate_changing);
  const State& state = world.state;
  ++world.revision;
  Vector<Location> places(world.pool);
  places.reserve(order.size());
  std::size_t size = 1;
  std::size_t alignment = 1;
  const auto table_of = [&](Entity entity) -> const Table& {
    return table_at(state, slot_at(state, entity.index()).location);
  };
  for (const Entity entity : order) prepare_row(world, entity);
  while (places.size() < order.size()) {
    const Table& table = table_of(order[places.size()]);
    for (const TypeRecord* type : table.layout->columns) {
      size = std::max(size, type->element.size);
      alignment = std::max(alignment, type->element.alignment);
    }
    for (std::uint32_t chunk = table.first_chunk; chunk != none;
         chunk = chunk_at(state, chunk).next) {
      for (std::uint32_t row = 0; row < rows_in(table, chunk); ++row) {
        places.push_back(locate(chunk, row));
      }
    }
  }
  Vector<std::uint32_t> sources(order.size(), world.pool);
  void* spare = world.pool->take(size, alignment);

  for (std::size_t first = 0; first < order.size();) {
    const Table& table = table_of(order[first]);
    permute(world, *table.layout, order.subspan(first, table.rows()),
            std::span(places).subspan(first, table.rows()), sources, spare);
    first += table.rows();
  }
  world.pool->give(spare, size, alignment);
  world.expire_references();
}

}  // namespace weft::detail
