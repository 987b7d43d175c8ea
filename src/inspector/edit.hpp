#pragma once

#include <string_view>

#include "persist/json_document.hpp"
#include "weft/world/world.hpp"

namespace weft::detail::inspector {

/// Sets a field, or with an empty path some or all, of an entity's component or for null of a
/// resource. The whole value is replaced, so hooks and indexes hear of it, and a mistake changes
/// nothing.
void apply_edit(World& world, Entity entity, const TypeInfo& type, std::string_view path,
                JsonValue value);

}  // namespace weft::detail::inspector
