#include "storage/state.hpp"

#include "storage/annex.hpp"
#include "storage/sparse.hpp"

namespace weft::detail {
namespace {

/// A copy of a page of any family, as a page of `element`.
void copy_values_into(std::byte* fresh, const std::byte* page, const Element& element) {
  const std::uint32_t count = header_of(page).count;
  copy_into(element, fresh, page, count);
  header_of(fresh).count = count;
}

void import(const PageMap& from, PageMap& to, const Family& family, const Element& element) {
  for (std::uint32_t number = 0; number < from.size; ++number) {
    if (const std::byte* page = from.find(number)) {
      std::byte* fresh = size_page(to, family.tree, number, element, header_of(page).capacity);
      copy_values_into(fresh, page, element);
    }
  }
}

void import(const List& from, List& to, const Element& element) {
  if (from.size == 0) return;
  reserve(to, element, from.size);
  copy_values_into(to.page, from.page, element);
  to.size = from.size;
}

void import_annex(const Annex& from, Annex& to, Family& family) {
  to = from;
  to.buckets.pages = to.records = to.values = {};
  import(from.buckets.pages, to.buckets.pages, family, family.number_element);
  import(from.records, to.records, family, family.number_element);
  if (from.data == nullptr) return;
  to.data = &family.enrol(*from.data);
  to.incoming = &family.enrol(*from.incoming);
  import(from.values, to.values, family, to.data->element);
}

void import_store(const Store& from, StoreData& to, Family& family, const Element& element) {
  to = from;
  for_each_container(to, [](auto& container) { container = {}; });
  import(from.values, to.values, family, element);
  import(from.owners, to.owners, family, family.entity_element);
  import(from.positions, to.positions, family, family.number_element);
  if (const Annex* annex = annex_of(&from)) import_annex(*annex, own_annex(family, to), family);
  import(from.row_stamps, to.row_stamps, family, family.stamps_element);
  import(from.chunk_stamps, to.chunk_stamps, family.stamps_element);
  import(from.resource, to.resource, element);
  import(from.input, to.input, element);
  import(from.events, to.events, element);
  import(from.last_events, to.last_events, element);
}

}  // namespace

Store* find_store(const State& state, const TypeInfo& type) noexcept {
  if (state.store_count == 0) return nullptr;
  const TypeRecord* record = state.family->find_type(type);
  return record != nullptr && record->id < state.store_count ? state.stores[record->id] : nullptr;
}

bool table_has(const State& state, const Store& store, Location location) noexcept {
  return table_at(state, location).layout->has(store.type->id);
}

std::byte* find_stored(const State& state, const Store* store, Entity entity,
                       bool pinned) noexcept {
  const Slot* slot = find_slot(state, entity);
  if (slot == nullptr || !has_component(state, store, entity)) return nullptr;
  const TypeRecord& type = *store->type;
  if (type.info.tag) return tag_bytes;
  const PageMap& values = pinned ? store->pinned : store->values;
  if (!type.in_tables()) {
    return dense_value(*store, values, sparse_position(*store, entity.index()) - 1);
  }
  return row_address(type.info, values.at(chunk_of(slot->location)), row_of(slot->location));
}

void import_state(const State& foreign, Family& family, StateData& data, Vector<Store>& stores) {
  data = foreign;
  for_each_container(data, [](auto& container) { container = {}; });
  import(foreign.slots, data.slots, family, family.slot_element);
  import(foreign.entities, data.entities, family, family.entity_element);
  import(foreign.floors, data.floors, family, family.number_element);
  import(foreign.nodes, data.nodes, family, family.number_element);
  import(foreign.tables, data.tables, family.table_element);
  import(foreign.chunks, data.chunks, family.chunk_element);
  for (const Store* store : stores_of(foreign)) {
    if (store == nullptr) continue;
    const TypeRecord& type = family.enrol(*store->type);
    if (stores.size() <= type.id) stores.resize(type.id + 1);
    import_store(*store, stores[type.id], family, type.element);
  }
  Vector<const TypeRecord*> types(&family.pool);
  for (Table& table : std::span(data.tables.as<Table>(), data.tables.size)) {
    types.clear();
    for (const TypeRecord* type : table.layout->types) types.push_back(&family.enrol(*type));
    table.layout = &family.layout_of(types);
    table.serial = family.next_serial();
  }
}

}  // namespace weft::detail
