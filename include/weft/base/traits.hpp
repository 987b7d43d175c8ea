#pragma once

#include <cstdint>
#include <string_view>

namespace weft {

/// Where a component's values live.
enum class Storage : std::uint8_t {
  table,        ///< In columns: the fastest to iterate.
  sparse,       ///< In a set of its own: the fastest to add and remove.
  lanes,        ///< In tables, with one array for each field, so that passes vectorise fully.
  unversioned,  ///< At a stable address, and outside snapshots.
};

/// A field or an enumerator that older saves have under another name.
struct Renamed {
  std::string_view from;
  std::string_view to;
};

/// For `Traits<T>::index`: entities can be found by their `T`, which then changes only by `add`.
enum class Index : std::uint8_t {
  none,
  shared,  ///< Any number of entities may have one value.
  unique,  ///< A second entity with the same value is an `Error`.
};

/// For `Traits<R>::on_target_death`, where `R` is a relation.
enum class TargetDeath : std::uint8_t { drop_link, destroy_source };

/// Options for a type. Specialise it beside the type; every member is optional:
/// `name`, `storage`, `capacity`, `copyable`, `index`, `on_target_death`, `combine`, `Effect`,
/// `apply`, `on_match`, `on_unmatch`, `on_replace`, `on_construct`, `hook_options`, `aliases`,
/// `renamed`, `version` and `migrate`.
template <class T>
struct Traits {};

}  // namespace weft
