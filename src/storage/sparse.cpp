#include "storage/sparse.hpp"

#include <algorithm>
#include <bit>

namespace weft::detail {
namespace {

std::uint32_t& position_of(const Store& store, Entity entity) noexcept {
  return reinterpret_cast<std::uint32_t*>(
      store.positions.at(entity.index() >> sparse_bits))[entity.index() & sparse_mask];
}

void own_dense_page(const Family& family, Store& store, std::uint32_t page,
                    RetiredPages* retired = nullptr) {
  own_page(store.owners, family.tree, page);
  if (!store.type->info.tag) own_page(store.values, family.tree, page, retired);
}

void size_dense_page(const Family& family, Store& store, std::uint32_t page, std::uint32_t rows,
                     RetiredPages* retired) {
  size_page(store.owners, family.tree, page, family.entity_element, rows);
  if (store.type->info.tag) return;
  size_page(store.values, family.tree, page, store.type->element, rows, retired);
}

void own_position(const Family& family, Store& store, std::uint32_t position) {
  own_page(store.positions, family.tree, dense_owner(store, position).index() >> sparse_bits);
  own_dense_page(family, store, dense_page(store, position));
}

}  // namespace

void prepare_sparse_insert(const Family& family, Store& store, Entity entity,
                           RetiredPages* retired) {
  own_zeroed_page(store.positions, family.tree, entity.index() >> sparse_bits,
                  family.number_element, sparse_mask + 1);
  const std::uint32_t page = dense_page(store, store.count);
  if (store.count < store.dense_capacity) {
    own_dense_page(family, store, page, retired);
    return;
  }
  const std::uint32_t full = 1U << store.type->dense_shift;
  const std::uint32_t rows = page != 0 ? full : std::min(full, std::max(4U, 2 * store.count));
  size_dense_page(family, store, page, rows, retired);
  store.dense_capacity = page * full + rows;
}

void sparse_insert(Store& store, Entity entity, void* value) noexcept {
  const std::uint32_t position = store.count++;
  position_of(store, entity) = position + 1;
  dense_owner(store, position) = entity;
  if (store.type->info.tag) return;
  const Element& element = store.type->element;
  move_into(element, dense_value(store, store.values, position), value);
  if (!element.trivial()) ++header_of(store.values.at(dense_page(store, position))).count;
}

void prepare_sparse_erase(const Family& family, Store& store, Entity entity,
                          std::uint32_t& prepared) {
  if (!in_sparse_set(store, entity)) return;
  own_position(family, store, position_of(store, entity) - 1);
  if (prepared != store.count) own_position(family, store, store.count - ++prepared);
}

void sparse_erase(Store& store, Entity entity) noexcept {
  const std::uint32_t hole = position_of(store, entity) - 1;
  const std::uint32_t last = --store.count;
  const Entity moved = dense_owner(store, last);
  dense_owner(store, hole) = moved;
  position_of(store, moved) = hole + 1;
  position_of(store, entity) = 0;
  if (store.type->info.tag) return;
  const Element& element = store.type->element;
  std::byte* value = dense_value(store, store.values, hole);
  destroy_at(element, value);
  if (hole != last) {
    std::byte* last_value = dense_value(store, store.values, last);
    move_into(element, value, last_value);
    destroy_at(element, last_value);
  }
  if (!element.trivial()) --header_of(store.values.at(dense_page(store, last))).count;
}

void compact_sparse_set(const Family& family, Store& store) {
  const std::uint32_t full = 1U << store.type->dense_shift;
  const std::uint32_t pages = (store.count + full - 1) / full;
  const std::uint32_t wanted = pages == 1 ? std::bit_ceil(store.count) : pages * full;
  if (wanted < store.dense_capacity) {
    store.dense_capacity = wanted;
    if (pages == 1) size_dense_page(family, store, 0, wanted, nullptr);
  }
  drop_pages_from(store.values, family.tree, pages);
  drop_pages_from(store.owners, family.tree, pages);
  drop_zeroed_pages(store.positions, family.tree);
}

}  // namespace weft::detail
