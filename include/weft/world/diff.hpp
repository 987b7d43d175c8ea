#pragma once

#include <type_traits>
#include <vector>

#include "weft/world/snapshot.hpp"
#include "weft/world/watcher.hpp"

namespace weft {

/// Each list is in ascending order.
struct Diff {
  std::vector<Entity> added;
  std::vector<Entity> removed;
  std::vector<Entity> modified;

  [[nodiscard]] bool empty() const noexcept {
    return added.empty() && removed.empty() && modified.empty();
  }
};

namespace detail {

Diff diff(const State& before, const State& after, Watched watched);

}  // namespace detail

/// The entities whose `T` differs, exactly, or with `Entity` those spawned and destroyed. Values
/// are compared by reflected fields, else by `==`, else by their bytes less padding. Pages that
/// both share are not read.
template <class T>
[[nodiscard]] Diff diff(const Snapshot& before, const Snapshot& after) {
  using Plain = std::remove_const_t<T>;
  static_assert(!detail::is_unversioned<Plain>,
                "weft: snapshots leave out unversioned data, so diff has none to compare");
  static_assert(detail::Comparable<Plain> || detail::is_unversioned<Plain>,
                "weft: diff compares values, so give the type WEFT_REFLECT or an operator==");
  return detail::diff(detail::state_of(before), detail::state_of(after),
                      detail::describe_watched<Plain>());
}

}  // namespace weft
