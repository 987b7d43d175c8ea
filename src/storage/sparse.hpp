// Sparse sets. Each change has a step that can fail and alters nothing visible, and one that can't.
#pragma once

#include <cstdint>

#include "storage/state.hpp"

namespace weft::detail {

WEFT_INLINE std::uint32_t dense_page(const Store& store, std::uint32_t position) noexcept {
  return position >> store.type->dense_shift;
}

WEFT_INLINE std::uint32_t dense_row(const Store& store, std::uint32_t position) noexcept {
  return position & ((1U << store.type->dense_shift) - 1);
}

WEFT_INLINE Entity& dense_owner(const Store& store, std::uint32_t position) noexcept {
  return reinterpret_cast<Entity*>(
      store.owners.at(dense_page(store, position)))[dense_row(store, position)];
}

/// Not for a tag.
WEFT_INLINE std::byte* dense_value(const Store& store, const PageMap& values,
                                   std::uint32_t position) noexcept {
  return values.at(dense_page(store, position)) +
         dense_row(store, position) * store.type->element.size;
}

void prepare_sparse_insert(const Family& family, Store& store, Entity entity,
                           RetiredPages* retired);
void sparse_insert(Store& store, Entity entity, void* value) noexcept;

/// Does nothing for an entity that is not in the set. Several may be prepared, with one count that
/// starts at 0, and then erased in any order.
void prepare_sparse_erase(const Family& family, Store& store, Entity entity,
                          std::uint32_t& prepared);
void sparse_erase(Store& store, Entity entity) noexcept;

void compact_sparse_set(const Family& family, Store& store);

}  // namespace weft::detail
