#include "storage/tables.hpp"

#include <algorithm>
#include <bit>

namespace weft::detail {
namespace {

constexpr std::uint32_t max_chunks = chunk_of(none);  // So that `none` is in no page.
constexpr std::uint32_t least_rows = 4;

std::span<OpenColumn> columns_of(const OpenTable& table) noexcept {
  return {table.columns, table.column_count};
}

std::size_t handle_size(std::size_t columns) noexcept {
  return sizeof(OpenTable) + (columns + 1) * sizeof(OpenColumn);
}

/// Each column ends by jumping to the next one's function: a loop over sizes would not fit in
/// registers. A `Size` of 0 is read from the column.
template <std::size_t Size>
Vacancy shift_plain(const OpenColumn* column, const OpenColumn* const* targets, std::size_t chunk,
                    std::size_t row, std::size_t last_row, std::size_t to_row) noexcept {
  const std::size_t size = Size != 0 ? Size : column->size;
  std::byte* value = column->store->values.pages[chunk] + row * size;
  if (targets != nullptr) [[likely]] {
    if (const OpenColumn* target = *targets++) [[likely]] {
      std::memcpy(target->tail + to_row * size, value, size);
    }
  }
  const std::byte* last = column->tail + last_row * size;
  if (value != last) [[likely]] {
    std::memcpy(value, last, size);
  }
  return column[1].shift(column + 1, targets, chunk, row, last_row, to_row);
}

Vacancy shift_nothing(const OpenColumn* /*column*/, const OpenColumn* const* targets,
                      std::size_t /*chunk*/, std::size_t /*row*/, std::size_t /*last_row*/,
                      std::size_t to_row) noexcept {
  return {targets, to_row};
}

OpenColumn::Shift shift_for(std::size_t size) noexcept {
  constexpr OpenColumn::Shift by_words[] = {&shift_plain<0>,  &shift_plain<4>,  &shift_plain<8>,
                                            &shift_plain<12>, &shift_plain<16>, &shift_plain<20>,
                                            &shift_plain<24>, &shift_plain<28>, &shift_plain<32>};
  return by_words[size % 4 == 0 && size <= 32 ? size / 4 : 0];
}

}  // namespace

Tables::Tables(State& state)
    : state_(state),
      handles_(&state.family->pool),
      by_layout_(&state.family->pool),
      owned_(&state.family->pool) {}

Tables::~Tables() { forget(); }

OpenTable& Tables::handle(std::uint32_t index) {
  if (index >= handles_.size()) handles_.resize(state_.tables.size);
  if (handles_[index] != nullptr) return *handles_[index];
  const Layout& layout = *tables_of(state_)[index].layout;
  const auto count = static_cast<std::uint32_t>(layout.columns.size());
  auto* block = static_cast<OpenTable*>(state_.family->pool.take(handle_size(count), 64));
  auto* columns = reinterpret_cast<OpenColumn*>(block + 1);
  for (std::uint32_t i = 0; i < count; ++i) {
    const TypeRecord& type = *layout.columns[i];
    ::new (columns + i) OpenColumn{shift_for(type.element.size), nullptr, state_.stores[type.id],
                                   type.element.size};
  }
  ::new (columns + count) OpenColumn{&shift_nothing, nullptr, nullptr, 0};
  const bool plain = std::ranges::all_of(layout.types, [&](const TypeRecord* type) {
    return is_plain_column(*state_.stores[type->id]);
  });
  handles_[index] =
      ::new (block) OpenTable{&closed_, 0, index, nullptr, columns, count, plain, &layout, nullptr};
  return *handles_[index];
}

OpenTable& Tables::find_or_add(const Layout& layout) {
  const auto entry = [&](const Layout& indexed) -> std::uint32_t& {
    if (indexed.id >= by_layout_.size()) by_layout_.resize(indexed.id + 1, none);
    return by_layout_[indexed.id];
  };
  for (; layouts_indexed_ < state_.tables.size; ++layouts_indexed_) {
    entry(*tables_of(state_)[layouts_indexed_].layout) = layouts_indexed_;
  }
  if (entry(layout) != none) return handle(entry(layout));

  const std::uint32_t index = state_.tables.size;
  const std::byte* before = state_.tables.page;
  reserve(state_.tables, state_.family->table_element, index + 1);
  if (state_.tables.page != before) close_all();
  state_.tables.as<Table>()[index] = {&layout, state_.family->next_serial(), none, none, 0, 0, 0};
  set_size(state_.tables, index + 1);
  state_.hidden |= layout.hidden;
  return handle(index);
}

void Tables::discard_last() noexcept {  // NOLINT(bugprone-exception-escape): its pages are owned
  const std::uint32_t index = state_.tables.size - 1;
  while (tables_of(state_)[index].last_chunk != none) {
    open(*handles_[index]);
    drop_empty_tail(*handles_[index]);
  }
  set_size(state_.tables, index);
}

void Tables::own_pages(const OpenTable& table, std::uint32_t chunk) {
  const TreeElements& tree = state_.family->tree;
  own_page(state_.entities, tree, chunk, keeper);
  for (const OpenColumn& column : columns_of(table)) {
    own_page(column.store->values, tree, chunk, keeper);
  }
}

void Tables::size_pages(const OpenTable& table, std::uint32_t chunk, std::uint32_t rows) {
  const Family& family = *state_.family;
  size_page(state_.entities, family.tree, chunk, family.entity_element, rows, keeper);
  for (const OpenColumn& column : columns_of(table)) {
    const TypeRecord& type = *column.store->type;
    const std::uint32_t least = type.info.in_lanes() ? lane_rows : 0;
    size_page(column.store->values, family.tree, chunk, type.element, std::max(rows, least),
              keeper);
  }
}

void Tables::drop_pages(const OpenTable& table, std::uint32_t chunk) noexcept {
  drop_page(state_.entities, chunk);
  for (const OpenColumn& column : columns_of(table)) drop_page(column.store->values, chunk);
}

void Tables::point_at_tail(OpenTable& table) noexcept {
  table.room = table.record->tail_capacity;
  const std::uint32_t chunk = table.record->last_chunk;
  if (chunk == none) return;
  table.entities = entities_in(state_, chunk);
  for (OpenColumn& column : columns_of(table)) column.tail = column.store->values.at(chunk);
}

void Tables::open(OpenTable& table) {
  if (table.record != &closed_) return;
  // Here, so that taking back rows of an open table never allocates.
  if (owned_.size() < state_.chunks.size) owned_.resize(state_.chunks.size);
  reserve(state_.tables, state_.family->table_element, state_.tables.size);
  Table& record = state_.tables.as<Table>()[table.index];
  if (record.last_chunk != none) own_pages(table, record.last_chunk);
  table.record = &record;
  table.next_open = std::exchange(first_open_, &table);
  point_at_tail(table);
}

OpenTable& Tables::own_shared_chunk(std::uint32_t chunk) {
  OpenTable& table = handle(chunk_at(state_, chunk).table);
  open(table);
  own_pages(table, chunk);
  owned_[chunk] = {epoch_, &table};
  return table;
}

void Tables::extend(OpenTable& table, std::size_t wanted) {
  open(table);
  Table& record = *table.record;
  if (record.tail_rows < record.tail_capacity) return;
  const Finally repoint([&] { point_at_tail(table); });
  const std::uint32_t full = table.layout->page_rows;
  if (record.tail_capacity == full) {
    append_chunk(table, full);
    return;
  }
  const auto needed = static_cast<std::uint32_t>(std::min<std::size_t>(wanted, full));
  const std::uint32_t rows =
      std::min(full, std::bit_ceil(std::max(least_rows, record.tail_rows + needed)));
  if (record.last_chunk == none) {
    append_chunk(table, rows);
  } else {
    size_pages(table, record.last_chunk, rows);
    record.tail_capacity = rows;
  }
}

void Tables::append_chunk(OpenTable& table, std::uint32_t rows) {
  const bool reuse = state_.free_chunk != none;
  const std::uint32_t chunk = reuse ? state_.free_chunk : state_.chunks.size;
  if (chunk >= max_chunks) {
    fail(ErrorKind::limit, "a world's tables cannot have more than ", max_chunks,
         " pages of rows; keep very large components behind a pointer");
  }
  reserve(state_.chunks, state_.family->chunk_element, state_.chunks.size + 1);
  if (chunk >= owned_.size()) owned_.resize(chunk + 1);
  Finally undo([&] { drop_pages(table, chunk); });
  size_pages(table, chunk, rows);
  undo.dismiss();

  Table& record = *table.record;
  auto* chunks = state_.chunks.as<Chunk>();
  if (reuse) {
    state_.free_chunk = chunks[chunk].next;
  } else {
    set_size(state_.chunks, chunk + 1);
  }
  record.full_rows += std::exchange(record.tail_rows, 0);
  chunks[chunk] = {table.index, record.last_chunk, none, record.full_rows};
  (record.last_chunk == none ? record.first_chunk : chunks[record.last_chunk].next) = chunk;
  record.last_chunk = chunk;
  record.tail_capacity = rows;
}

void Tables::drop_empty_tail(OpenTable& table) {
  Table& record = *table.record;
  const std::uint32_t chunk = record.last_chunk;
  const std::uint32_t previous = chunk_at(state_, chunk).previous;
  reserve(state_.chunks, state_.family->chunk_element, state_.chunks.size);
  if (previous != none) own_pages(table, previous);

  drop_pages(table, chunk);
  auto* chunks = state_.chunks.as<Chunk>();
  chunks[chunk] = {none, none, std::exchange(state_.free_chunk, chunk), 0};
  if (chunk < owned_.size()) owned_[chunk] = {};
  (previous == none ? record.first_chunk : chunks[previous].next) = none;
  record.last_chunk = previous;
  record.tail_capacity = record.tail_rows = previous == none ? 0 : table.layout->page_rows;
  record.full_rows -= record.tail_rows;
  point_at_tail(table);
}

void Tables::take_row(OpenTable& from, Location hole, const OpenTable* to,
                      const std::uint32_t* destinations) noexcept {
  const std::uint32_t last_row = --from.record->tail_rows;
  const Location last = locate(from.record->last_chunk, last_row);
  for (std::uint32_t i = 0; i < from.column_count; ++i) {
    const OpenColumn& column = from.columns[i];
    const TypeRecord& type = *column.store->type;
    const Element& element = type.element;
    std::byte* value =
        row_address(type.info, column.store->values.at(chunk_of(hole)), row_of(hole));
    if (to != nullptr && destinations[i] != none) {
      std::byte* page = to->columns[destinations[i]].tail;
      move_between_rows(type, row_address(type.info, page, to->record->tail_rows), value);
      if (!element.trivial()) ++header_of(page).count;
    }
    destroy_at(element, value);
    if (hole != last) {
      std::byte* last_value = row_address(type.info, column.tail, last_row);
      move_between_rows(type, value, last_value);
      destroy_at(element, last_value);
    }
    if (!element.trivial()) --header_of(column.tail).count;
  }
  if (hole == last) return;
  const Entity moved = from.entities[last_row];
  entities_in(state_, chunk_of(hole))[row_of(hole)] = moved;
  slot_at(state_, moved.index()).location = hole;
  carry_stamps(*from.layout, moved, chunk_of(last), chunk_of(hole));
}

void Tables::prepare_stamps(const OpenTable& table, Entity entity) {
  for (const TypeRecord* type : table.layout->types) {
    Store& store = *state_.stores[type->id];
    if (store.tracked) prepare_stamp(state_, store, entity.index());
  }
}

void Tables::carry_stamps(const Layout& layout, Entity entity, std::uint32_t from,
                          std::uint32_t to) noexcept {
  for (const TypeRecord* type : layout.types) {
    Store& store = *state_.stores[type->id];
    if (store.tracked) stamp_moved(store, entity.index(), from, to);
  }
}

void Tables::close_all() noexcept {
  for (; first_open_ != nullptr; first_open_ = first_open_->next_open) {
    first_open_->record = &closed_;
    first_open_->room = 0;
  }
  ++epoch_;
}

void Tables::forget() noexcept {
  close_all();
  Pool& pool = state_.family->pool;
  for (OpenTable* table : handles_) {
    if (table != nullptr) pool.give(table, handle_size(table->column_count), 64);
  }
  handles_ = Vector<OpenTable*>(&pool);
  by_layout_ = Vector<std::uint32_t>(&pool);
  owned_ = Vector<OwnedChunk>(&pool);
  layouts_indexed_ = 0;
}

void Tables::compact() {
  for (std::uint32_t index = 0; index < state_.tables.size; ++index) {
    const Table before = tables_of(state_)[index];
    if (before.last_chunk == none) continue;
    const std::uint32_t fitting = std::bit_ceil(std::max(least_rows, before.tail_rows));
    const bool roomy = before.full_rows == 0 && fitting < before.tail_capacity;
    if (before.tail_rows != 0 && !roomy) continue;
    OpenTable& table = handle(index);
    open(table);
    const Finally repoint([&] { point_at_tail(table); });
    if (before.tail_rows == 0) {
      drop_empty_tail(table);
    } else {
      table.record->tail_capacity = fitting;
      size_pages(table, before.last_chunk, fitting);
    }
  }
}

}  // namespace weft::detail
