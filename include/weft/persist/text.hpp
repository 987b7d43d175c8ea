// Worlds and scenes as JSON. What is read may be UTF-8 or UTF-16, with comments and trailing
// commas. A mistake in it is an `Error` with its line and JSON path, and nothing changes.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "weft/persist/options.hpp"
#include "weft/world/world.hpp"

namespace weft {

/// All that `to_bytes` holds, as strict JSON in UTF-8.
[[nodiscard]] std::string to_json(const Snapshot& snapshot);

/// Like `load_bytes`, from what `to_json` wrote.
LoadReport load_json(World& world, std::string_view text, const LoadOptions& options = {});

/// Adds the entities of a scene, and gives their fresh ids in the order of the text. The world must
/// know the scene's types, by use or from `declare`.
std::vector<Entity> spawn_scene(World& world, std::string_view text);

/// These entities, which must be alive, as a scene. A reference to any other becomes null, and a
/// parent or a link outside them is left out.
[[nodiscard]] std::string to_scene(const Snapshot& snapshot, std::span<const Entity> entities);
[[nodiscard]] inline std::string to_scene(const Snapshot& snapshot,
                                          std::initializer_list<Entity> entities) {
  return to_scene(snapshot, std::span(entities.begin(), entities.size()));
}

}  // namespace weft
