// From the values of an indexed component to the entities that have them.
#pragma once

#include <cstdint>

#include "storage/annex.hpp"

namespace weft::detail {

/// By slot.
struct KeyRecord {
  Ring equals;
  std::uint32_t hash;
};
using KeyRecords = Paged<KeyRecord, 10>;

/// The id of a slot that has this value, or 0. `store` may be null.
std::uint32_t find_key(const State& state, const Store* store, const void* value) noexcept;

/// The next slot with the same value as `id`. After the last, it is the first again.
inline std::uint32_t next_equal(const Store& store, std::uint32_t id) noexcept {
  return KeyRecords::at(annex_of(&store)->records, id).equals.next;
}

/// Fails if the index is unique and another entity has the value. If the entity has a value
/// already, call `prepare_unindex` after this.
void prepare_index(const State& state, Store& store, Entity entity, const void* value);
/// Once the entity has the value.
void index_value(const State& state, Store& store, Entity entity) noexcept;

/// Any number of entities may be prepared, and then taken out in any order.
void prepare_unindex(const State& state, Store& store, Entity entity);
/// It does not read the value.
void unindex(Store& store, Entity entity) noexcept;

}  // namespace weft::detail
