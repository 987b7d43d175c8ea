#pragma once

#include <cstdint>
#include <string_view>

namespace weft {

/// Where a component's values live.
enum class Storage : std::uint8_t {
  table,        ///< In columns: the fastest to iterate.
  sparse,       ///< In a set of its own: the fastest to add and remove.
  unversioned,  ///< At a stable address, and outside snapshots.
};

/// A field or an enumerator that older saves have under another name.
struct Renamed {
  std::string_view from;
  std::string_view to;
};

/// Options for a type. Specialise it beside the type; every member is optional:
/// `name`, `storage`, `capacity`, `copyable`, `combine`, `Effect`, `apply`, `on_match`,
/// `on_unmatch`, `on_replace`, `hook_options`, `aliases`, `renamed`, `version` and `migrate`.
template <class T>
struct Traits {};

}  // namespace weft
