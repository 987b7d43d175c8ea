// Where the numbers, entities and strings of a reflected type lie.
#pragma once

#include <string>
#include <vector>

#include "runtime/schema.hpp"

namespace weft::detail::runtime {

/// A scalar, or an array of them. Its name is a path, such as `wheels[2].radius`.
struct Leaf : SchemaField {
  const Type* type;  ///< Of one element.
};

struct Leaves {
  std::vector<Leaf> found;
  bool complete = true;  ///< The type has no vector or optional, and none were left out for room.
};

Leaves leaves_of(const TypeInfo& type);

}  // namespace weft::detail::runtime
