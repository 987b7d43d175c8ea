#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace swarm {

class Scene;

/// What `--scene` accepts. The first is the default.
std::vector<std::string> scene_names();

std::unique_ptr<Scene> make_scene(const std::string& name);

/// How many entities the scene has without `--entities`.
std::size_t default_entities(const std::string& name);

}  // namespace swarm
