// Reordering rows, which succeeds or fails as a whole.
#include <algorithm>

#include "world/changes.hpp"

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
