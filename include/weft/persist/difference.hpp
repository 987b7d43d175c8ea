#pragma once

#include <optional>
#include <string>

#include "weft/world/snapshot.hpp"

namespace weft {

/// One way in which two worlds differ.
struct Difference {
  Entity entity;          ///< Null unless it is in an entity.
  std::string component;  ///< Or a resource, event or system. Empty if it is in none.
  /// A path such as `wheels[2].radius`, or in brackets what is not a field, such as `(parent)`.
  /// Empty if one side lacks the whole entity or value.
  std::string field;
  std::string a;  ///< What each side has, for people.
  std::string b;

  /// As in `entity 3v1: Car.wheels[2].radius: 0.3 against 0.4`.
  [[nodiscard]] std::string text() const;
};

/// Empty if the two have the same future. Entities come first, by id; then resources, events and
/// systems, by name; then the tick, the order of rows, and the ids yet to be issued.
[[nodiscard]] std::optional<Difference> first_difference(const Snapshot& a, const Snapshot& b);

}  // namespace weft
