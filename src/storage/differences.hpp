// What differs between two states, found without reading the pages that they share.
#pragma once

#include <algorithm>

#include "storage/sparse.hpp"
#include "storage/state.hpp"

namespace weft::detail {

/// One type in one state. With `entities`, it stands for the entities themselves.
struct Side {
  const State& state;
  const Store* store;  ///< Null if the state has never met the type.
  bool entities = false;

  [[nodiscard]] bool holds(const Layout& layout) const noexcept {
    return entities || (store != nullptr && layout.has(store->type->id));
  }
  [[nodiscard]] const std::byte* find(Entity entity) const noexcept {
    if (!entities) return find_stored(state, store, entity);
    return find_slot(state, entity) != nullptr ? tag_bytes : nullptr;
  }
};

/// Rows with one page of entities and one of values, which is null if they have no data.
struct Run {
  const Entity* entities = nullptr;
  std::byte* values = nullptr;
  std::uint32_t rows = 0;
};

/// By chunk number, or by page of a sparse set.
inline Run run_at(const Side& side, bool sparse, std::uint32_t number) noexcept {
  const Store* store = side.store;
  if (sparse) {
    if (store == nullptr || store->owners.find(number) == nullptr) return {};
    const std::uint32_t shift = store->type->dense_shift;
    const std::uint32_t first = std::min(number << shift, store->count);
    return {reinterpret_cast<const Entity*>(store->owners.at(number)), store->values.find(number),
            std::min(store->count - first, 1U << shift)};
  }
  if (side.state.entities.find(number) == nullptr) return {};
  const Table& table = table_at(side.state, locate(number, 0));
  if (!side.holds(*table.layout)) return {};
  return {entities_in(side.state, number), store == nullptr ? nullptr : store->values.find(number),
          rows_in(table, number)};
}

/// Calls `visit(entity, value, other)` for each entity that has the type on one side, where `other`
/// is null if it lacks the type on the other side. Entities that have it on both are visited only
/// `with_kept`, and only if their values are at different addresses.
template <class Visit>
void for_each_unshared(const Side& side, const Side& other, bool with_kept, Visit&& visit) {
  if (!side.entities && side.store == nullptr) return;
  const bool sparse = !side.entities && !side.store->type->in_tables();
  const std::uint32_t end = sparse ? side.store->owners.size : side.state.chunks.size;
  for (std::uint32_t number = 0; number < end; ++number) {
    const Run run = run_at(side, sparse, number);
    const Run twin = run_at(other, sparse, number);
    const bool settled = run.entities == twin.entities && (!with_kept || run.values == twin.values);
    for (std::uint32_t row = settled ? twin.rows : 0; row < run.rows; ++row) {
      const Entity entity = run.entities[row];
      const auto value_in_run = [&](const Run& rows) {
        return rows.values == nullptr ? tag_bytes
                                      : row_address(side.store->type->info, rows.values, row);
      };
      const bool in_place = row < twin.rows && twin.entities[row] == entity;
      const std::byte* value = value_in_run(run);
      const std::byte* counterpart = in_place ? value_in_run(twin) : other.find(entity);
      if (counterpart == nullptr || (with_kept && counterpart != value)) {
        visit(entity, value, counterpart);
      }
    }
  }
}

}  // namespace weft::detail
