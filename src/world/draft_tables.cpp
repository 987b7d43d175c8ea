// A draft's tables and their chunks.
#include <algorithm>
#include <bit>

#include "world/draft.hpp"

namespace weft::detail {
namespace {

Table& own_table(State& state, std::uint32_t index) {
  reserve(state.tables, state.family->table_element, state.tables.size);
  return state.tables.as<Table>()[index];
}

Chunk* own_chunks(State& state, std::uint32_t extra) {
  reserve(state.chunks, state.family->chunk_element, state.chunks.size + extra);
  return state.chunks.as<Chunk>();
}

void size_chunk(State& state, const Layout& layout, std::uint32_t chunk, std::uint32_t rows) {
  const Family& family = *state.family;
  size_page(state.entities, family.tree, chunk, family.entity_element, rows);
  for (const TypeRecord* type : layout.columns) {
    const std::uint32_t least = type->info.in_lanes() ? lane_rows : 0;
    size_page(state.stores[type->id]->values, family.tree, chunk, type->element,
              std::max(rows, least));
  }
}

void free_chunk(State& state, const Layout& layout, std::uint32_t chunk) {
  const auto drop = [&](PageMap& map) {
    own_path(map, state.family->tree, chunk);
    drop_page(map, chunk);
  };
  drop(state.entities);
  for (const TypeRecord* type : layout.columns) drop(state.stores[type->id]->values);
  own_chunks(state, 0)[chunk] = {none, none, std::exchange(state.free_chunk, chunk), 0};
}

std::uint32_t take_chunk(State& state) {
  if (state.free_chunk != none) {
    return std::exchange(state.free_chunk, chunk_at(state, state.free_chunk).next);
  }
  if (state.chunks.size >= chunk_of(none)) {
    fail(ErrorKind::limit, "a world's tables cannot have more than ", chunk_of(none),
         " pages of rows");
  }
  own_chunks(state, 1);
  set_size(state.chunks, state.chunks.size + 1);
  return state.chunks.size - 1;
}

}  // namespace

void Draft::Data::shorten_table(Table& table, std::uint32_t rows) {
  for (std::uint32_t row = rows; row < table.rows(); ++row) {
    release_row(entities_in(state, page_of(row))[row_in_page(row)],
                locate(page_of(row), row_in_page(row)));
  }
  const std::uint32_t wanted = rows == 0 ? 0 : ((rows - 1) >> shift) + 1;
  for (; chunks.size() > wanted; chunks.pop_back()) {
    free_chunk(state, *table.layout, chunks.back());
    table.tail_capacity = chunks.size() == 1 ? 0 : table.layout->page_rows;
  }
  if (rows == 0) return;
  own_chunks(state, 0)[chunks.back()].next = none;
  for (const TypeRecord* type : table.layout->columns) {
    truncate_page(stores[type->id].values, family(), chunks.back(), row_in_page(rows - 1) + 1);
  }
}

void Draft::Data::lengthen_table(std::uint32_t index, std::uint32_t rows) {
  Table& table = own_table(state, index);
  const std::uint32_t full = table.layout->page_rows;
  const std::uint32_t capacity = std::min(full, std::bit_ceil(std::clamp(rows, 4U, max_page_rows)));
  if (!chunks.empty() && table.tail_capacity < capacity) {
    size_chunk(state, *table.layout, chunks.back(), capacity);
  }
  table.tail_capacity = std::max(table.tail_capacity, capacity);
  while (chunks.size() <= (rows - 1) >> shift) {
    const std::uint32_t chunk = take_chunk(state);
    const std::uint32_t previous = chunks.empty() ? none : chunks.back();
    Chunk* all = own_chunks(state, 0);
    all[chunk] = {index, previous, none, static_cast<std::uint32_t>(chunks.size()) << shift};
    if (previous != none) all[previous].next = chunk;
    chunks.push_back(chunk);
    size_chunk(state, *table.layout, chunk, capacity);
  }
}

void Draft::Data::resize_table(std::uint32_t index, std::uint32_t rows) {
  const Table before = tables_of(state)[index];
  set = nullptr;
  shift = static_cast<std::uint32_t>(std::countr_zero(before.layout->page_rows));
  kept_rows = std::min(rows, before.rows());
  chunks.clear();
  for (std::uint32_t chunk = before.first_chunk; chunk != none;
       chunk = chunk_at(state, chunk).next) {
    chunks.push_back(chunk);
  }
  if (rows == before.rows() && (rows != 0 || chunks.empty())) return;

  Table& table = own_table(state, index);
  if (rows > before.rows()) {
    lengthen_table(index, rows);
  } else {
    shorten_table(table, rows);
  }
  table.first_chunk = chunks.empty() ? none : chunks.front();
  table.last_chunk = chunks.empty() ? none : chunks.back();
  table.full_rows = chunks.empty() ? 0 : static_cast<std::uint32_t>(chunks.size() - 1) << shift;
  table.tail_rows = rows - table.full_rows;
  state.alive += rows - before.rows();
  for (const TypeRecord* type : table.layout->types) {
    if (type->counted()) stores[type->id].count += rows - before.rows();
  }
}

void Draft::Data::add_table(std::span<const TypeInfo* const> types) {
  Vector<const TypeRecord*> records(world.pool);
  for (const TypeInfo* type : types) records.push_back(store_of(*type).type);
  const Layout& layout = family().layout_of(records);
  const std::uint32_t index = state.tables.size;
  reserve(state.tables, family().table_element, index + 1);
  state.tables.as<Table>()[index] = {&layout, family().next_serial(), none, none, 0, 0, 0};
  set_size(state.tables, index + 1);
  state.hidden |= layout.hidden;
  has_new_tables = true;
}

void Draft::keep_tables(std::uint32_t count) {
  State& state = data_->state;
  expect_sound(count <= state.tables.size, "it keeps more tables than there are");
  while (state.tables.size > count) {
    data_->resize_table(state.tables.size - 1, 0);
    own_table(state, 0);
    set_size(state.tables, state.tables.size - 1);
  }
}

std::uint32_t Draft::open_table(std::uint32_t index, std::span<const TypeInfo* const> types,
                                std::uint32_t rows) {
  Data& data = *data_;
  State& state = data.state;
  expect_sound(index <= state.tables.size, "table ", index, " is out of order");
  expect_sound(rows <= data.final_slots, "table ", index, " has more rows than there are slots");
  Vector<const TypeInfo*> sorted(types.begin(), types.end(), data.world.pool);
  std::ranges::sort(sorted);
  expect_sound(std::ranges::adjacent_find(sorted) == sorted.end(), "table ", index,
               " has a component twice");
  for (const TypeInfo* type : types) {
    expect_sound(type->storage == Storage::table, *type, " is not kept in tables");
  }
  if (index == state.tables.size) data.add_table(types);

  const Table& table = tables_of(state)[index];
  for (const TypeInfo* type : types) {
    expect_sound(table.layout->has(data.store_of(*type).type->id), "table ", index, " has no ",
                 *type);
  }
  expect_sound(rows <= table.rows() || types.size() == table.layout->types.size(),
               "the new rows of table ", index, " lack a component");
  data.resize_table(index, rows);
  return data.kept_rows;
}

}  // namespace weft::detail
