// What the writer and the readers of the content agree on. See docs/save-format.md.
#pragma once

#include <cstdint>

#include "weft/storage/state.hpp"

namespace weft::detail {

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

inline constexpr std::uint32_t ids_per_block = 4096;

enum IdBlock : std::uint8_t {
  ids_whole,
  ids_of_one_generation,
  ids_consecutive,
};

}  // namespace weft::detail
