// The `Entity` and `Ref` fields within reflected values.
#pragma once

#include <cstddef>
#include <cstdint>

#include "weft/base/type.hpp"

namespace weft::detail {

enum class References : std::uint8_t {
  absent,
  fixed,    ///< At the same offsets in every value.
  varying,  ///< Some are in a vector or an optional.
};

References find_references(const Type& type) noexcept;

/// Calls `visit(Entity&)` for each.
template <class Visit>
void for_each_reference(const Type& type, void* value, const Visit& visit) {
  if (type.kind == Type::Kind::entity) visit(*static_cast<Entity*>(value));
  for (const Field& field : type.fields) {
    for_each_reference(field.type(), field.locate(value), visit);
  }
  const std::size_t length = type.sequence.length == nullptr ? 0 : type.sequence.length(value);
  if (length == 0 || find_references(type.element()) == References::absent) return;
  auto* element = static_cast<std::byte*>(type.sequence.first(value));
  for (std::size_t i = 0; i < length; ++i, element += type.element().size) {
    for_each_reference(type.element(), element, visit);
  }
}

}  // namespace weft::detail
