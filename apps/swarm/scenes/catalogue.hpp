#pragma once

#include <memory>
#include <string>
#include <vector>

namespace swarm {

class Scene;

/// What `--scene` accepts. The first is the default.
std::vector<std::string> scene_names();

std::unique_ptr<Scene> make_scene(const std::string& name);

}  // namespace swarm
