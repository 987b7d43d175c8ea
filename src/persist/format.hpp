// What the writer and the readers of the content agree on. See docs/save-format.md.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <type_traits>

#include "weft/storage/state.hpp"

namespace weft::detail {

// Files hold these as they are, so a change to them is a change of format.
static_assert(static_cast<int>(Type::Kind::boolean) == 1 &&
              static_cast<int>(Type::Kind::array) == 8 &&
              static_cast<int>(Type::Kind::structure) == 11);
static_assert(std::extent_v<decltype(SystemRecord::last_calls)> == 5);

/// What a file has for a type.
enum SavedRole : std::uint8_t {
  saved_in_tables = 1,
  saved_sparse = 2,
  saved_resource = 4,
  saved_input = 8,
  saved_last_events = 16,
  saved_links = 32,
  saved_record = 64,

  all_saved_roles = 127,
};

inline constexpr std::uint32_t roles_without_values = saved_in_tables | saved_record;

/// The lists of a store that are saved, in the order of the file.
struct SavedList {
  SavedRole role;
  List StoreData::* list;
};
inline constexpr SavedList saved_lists[] = {{saved_resource, &StoreData::resource},
                                            {saved_input, &StoreData::input},
                                            {saved_last_events, &StoreData::last_events}};

enum RecordFlag : std::uint8_t {
  record_disabled = 1,
  record_initialised = 2,
  record_tracked = 4,
  record_forgets_seen = 8,  ///< In a delta: its runs replace all that the system had seen.
};

/// An empty table with an unreflected type is vestigial: its types are saved by name alone, and a
/// world that does not know them leaves it out. This gives a budget's `next_row` without such
/// tables, whose indices ascend.
inline std::uint64_t without_tables(std::uint64_t next_row,
                                    std::span<const std::uint32_t> tables) noexcept {
  const std::uint64_t table = next_row >> 32;
  const auto earlier = std::ranges::lower_bound(tables, table);
  // The first table's rows cannot be told from those of a sparse set.
  if (table != 0 && earlier != tables.end() && *earlier == table) next_row = table << 32;
  return next_row - (static_cast<std::uint64_t>(earlier - tables.begin()) << 32);
}

inline constexpr std::uint32_t ids_per_block = 4096;

enum IdBlock : std::uint8_t {
  ids_whole,
  ids_of_one_generation,
  ids_consecutive,
};

}  // namespace weft::detail
