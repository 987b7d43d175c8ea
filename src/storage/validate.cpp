#include "storage/validate.hpp"

#include <algorithm>

#include "storage/slots.hpp"
#include "storage/sparse.hpp"

namespace weft::detail {
namespace {

void check_page(const std::byte* page, const TypeRecord& type, std::uint32_t rows,
                std::uint32_t capacity) {
  expect(page != nullptr, "a page of ", type.info, " is missing");
  const PageHeader& header = header_of(page);
  expect(header.element == &type.element && header.capacity >= capacity &&
             header.count == (type.element.trivial() ? header.capacity : rows),
         "a page of ", type.info, " has the wrong type, capacity or count");
  expect(reinterpret_cast<std::uintptr_t>(page) % type.element.alignment == 0, "a page of ",
         type.info, " is misaligned");
}

void check_slots(const State& state) {
  std::uint32_t alive = 0;
  std::uint32_t reusable = 0;
  for (std::uint32_t index = 0; index < state.slot_count; ++index) {
    const std::int32_t generation = slot_at(state, index).generation;
    expect(generation != 0, "slot ", index, " has generation 0");
    alive += generation > 0 ? 1 : 0;
    reusable += generation < 0 && generation != ~max_generation ? 1 : 0;
  }
  expect(alive == state.alive, alive, " slots are alive, but the size is ", state.alive);
  std::uint32_t listed = 0;
  std::uint32_t steps = 0;
  for (std::uint32_t index = state.free_slot; index != none;
       index = slot_at(state, index).location) {
    expect(index < state.slot_count && slot_at(state, index).generation < 0 &&
               ++steps <= state.slot_count,
           "the free list is broken at slot ", index);
    listed += slot_at(state, index).generation != ~max_generation ? 1U : 0U;
  }
  expect(listed == reusable, "the free list has ", listed, " of ", reusable, " free slots");
}

/// Returns how many chunks the table has.
std::uint32_t check_table(const State& state, std::uint32_t index) {
  const Table& table = tables_of(state)[index];
  std::uint32_t chunks = 0;
  std::uint32_t seen = 0;
  std::uint32_t previous = none;
  for (std::uint32_t chunk = table.first_chunk; chunk != none;
       chunk = chunk_at(state, chunk).next) {
    expect(chunk < state.chunks.size && chunk_at(state, chunk).table == index &&
               chunk_at(state, chunk).previous == previous &&
               chunk_at(state, chunk).first_row == seen && state.entities.find(chunk) != nullptr,
           "the chunks of table ", index, " are not linked in order");
    const std::uint32_t rows = rows_in(table, chunk);
    for (const TypeRecord* type : table.layout->columns) {
      check_page(state.stores[type->id]->values.find(chunk), *type, rows, table.tail_capacity);
    }
    for (std::uint32_t row = 0; row < rows; ++row) {
      const Entity entity = entities_in(state, chunk)[row];
      const Slot* slot = find_slot(state, entity);
      expect(slot != nullptr && slot->location == locate(chunk, row), entity,
             " is not where its slot says");
    }
    seen += rows;
    previous = chunk;
    ++chunks;
  }
  expect(previous == table.last_chunk && seen == table.rows() &&
             table.tail_rows <= table.tail_capacity,
         "table ", index, " has the wrong size");
  return chunks;
}

void check_sparse_set(const State& state, const Store& store) {
  const TypeRecord& type = *store.type;
  const std::uint32_t full = 1U << type.dense_shift;
  for (std::uint32_t position = 0; position < store.count; ++position) {
    const Entity owner = dense_owner(store, position);
    expect(
        find_slot(state, owner) != nullptr && sparse_position(store, owner.index()) == position + 1,
        "the sparse set of ", type.info, " is wrong about ", owner);
    if (position % full != 0 || type.info.tag) continue;
    check_page(store.values.find(position / full), type, std::min(full, store.count - position),
               std::min(full, store.dense_capacity));
  }
  std::uint32_t listed = 0;
  for (std::uint32_t page = 0; page < store.positions.size; ++page) {
    const auto* positions = reinterpret_cast<const std::uint32_t*>(store.positions.find(page));
    for (std::uint32_t i = 0; positions != nullptr && i <= sparse_mask; ++i) {
      listed += positions[i] != 0 ? 1 : 0;
    }
  }
  expect(listed == store.count, "the sparse set of ", type.info, " has stale positions");
}

void check_store(const State& state, const Store& store, std::uint32_t rows, std::uint32_t chunks) {
  const TypeRecord& type = *store.type;
  for (const PageMap* map : {&store.owners, &store.positions, &store.row_stamps}) count_pages(*map);
  for (const List* list :
       {&store.annex, &store.resource, &store.input, &store.events, &store.last_events}) {
    expect(list->page == nullptr || (header_of(list->page).count == list->size &&
                                     !(list->mine && is_shared(list->page))),
           "a resource or event list of ", type.info, " has the wrong count or mark");
  }
  const std::uint32_t pages = count_pages(store.values);
  expect(store.count <= type.info.capacity, type.info, " is over its capacity");
  if (!type.in_tables()) {
    check_sparse_set(state, store);
    return;
  }
  expect(pages == (type.info.tag ? 0 : chunks), type.info, " has pages outside its tables");
  expect(!type.counted() || store.count == rows, "the count of ", type.info, " is wrong");
}

}  // namespace

std::uint32_t count_pages(const PageMap& map) {
  expect(map.writable == 0 || (map.writable == map.size && !is_shared(map.pages)),
         "a shared page map is marked as held alone");
  std::uint32_t count = 0;
  for (std::uint32_t number = 0; number < map.size; ++number) {
    const std::byte* page = map.find(number);
    count += page != nullptr ? 1 : 0;
    expect(!map.is_mine(number) || (page != nullptr && !is_page_shared(map, number)),
           "shared page ", number, " is marked as held alone");
  }
  return count;
}

void validate(const State& state) {
  if (state.family == nullptr) return;
  count_pages(state.slots);
  count_pages(state.floors);
  check_slots(state);

  struct Use {
    std::uint32_t rows = 0;
    std::uint32_t chunks = 0;
  };
  std::vector<Use> uses(state.store_count);  // Not from the pool, which may be exhausted.
  Use total;
  for (std::uint32_t index = 0; index < state.tables.size; ++index) {
    const Table& table = tables_of(state)[index];
    const std::uint32_t chunks = check_table(state, index);
    expect((table.layout->hidden & ~state.hidden) == 0, "table ", index, " is not known as hidden");
    total = {total.rows + table.rows(), total.chunks + chunks};
    for (const TypeRecord* type : table.layout->types) {
      uses[type->id].rows += table.rows();
      uses[type->id].chunks += chunks;
    }
  }
  expect(total.rows == state.alive, total.rows, " rows hold ", state.alive, " entities");
  expect(total.chunks == count_pages(state.entities), "a chunk belongs to no table");
  for (std::uint32_t chunk = state.free_chunk; chunk != none; chunk = chunk_at(state, chunk).next) {
    expect(++total.chunks <= state.chunks.size && chunk_at(state, chunk).table == none,
           "the list of free chunks is broken");
  }
  expect(total.chunks == state.chunks.size, "a chunk number is lost");
  for (const Store* store : stores_of(state)) {
    if (store == nullptr) continue;
    check_store(state, *store, uses[store->type->id].rows, uses[store->type->id].chunks);
  }
  validate_ties(state);
}

}  // namespace weft::detail
