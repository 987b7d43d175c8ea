#pragma once

#include <cstdint>

namespace weft {

/// Where a component's values live.
enum class Storage : std::uint8_t {
  table,        ///< In columns: the fastest to iterate.
  sparse,       ///< In a set of its own: the fastest to add and remove.
  unversioned,  ///< At a stable address, and outside snapshots.
};

/// Options for a type. Specialise it beside the type; every member is optional:
/// `name`, `storage`, `capacity`, `copyable`, `combine`, `Effect`, `apply`, `on_match`,
/// `on_unmatch`, `on_replace` and `hook_options`.
template <class T>
struct Traits {};

}  // namespace weft
