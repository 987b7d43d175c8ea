// For extensions that read a whole state: what `State` alone does not show.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "weft/storage/state.hpp"

namespace weft::detail {

const TypeInfo& info_of(const TypeRecord& type) noexcept;

/// Ordered by the compiler's names, with the tags.
std::span<const TypeRecord* const> types_in(const Table& table) noexcept;
/// In each chunk but the last.
std::uint32_t rows_per_chunk(const Table& table) noexcept;

/// What is stored for a live entity's component, which in lanes is its row. Null if it has none.
const std::byte* stored_for(const State& state, const Store& store, Entity entity) noexcept;

/// When a value was last changed, and when it was added.
struct Stamp {
  std::uint64_t changed = 0;
  std::uint64_t added = 0;

  bool operator==(const Stamp&) const noexcept = default;
};

/// Each page of `Store::row_stamps` and of `State::floors` covers `1 << this` slots.
inline constexpr std::uint32_t slot_page_bits = sparse_bits;

/// False unless the slot's entity has the component.
bool find_stamp(const State& state, const Store& store, std::uint32_t slot, Stamp& stamp) noexcept;
/// Whether the latest write to a whole chunk is the same in two versions of a table type's store.
bool same_chunk_stamp(const Store& a, const Store& b, std::uint32_t chunk) noexcept;
/// When a system with a budget last saw the slot's entity.
std::uint64_t seen_at(const Store& system, std::uint32_t slot) noexcept;

/// What a load had for a type that the world had not met, and that had no values.
struct UnmetType {
  std::string name;
  SystemRecord system = {};
  bool tracked = false;
  std::vector<std::uint64_t> seen = {};  ///< By slot.
};

/// A resource, so that it is versioned. A type takes its own as the first tick that knows it
/// begins.
struct UnmetTypes {
  std::vector<UnmetType> types;
};

}  // namespace weft::detail
