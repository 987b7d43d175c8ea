#pragma once

#include <memory>
#include <string>
#include <weft/weft.hpp>

#include "options.hpp"
#include "scene.hpp"

namespace swarm {

/// What a run begins with.
struct Start {
  std::string name;
  std::unique_ptr<Scene> scene;
  weft::World world;
  apps::Mods mods = {};
};

/// From a save, a scene file or the seed, as the options say. A cluster loads its own save.
Start make_start(const Options& options);

/// From the seed.
Start populate(std::unique_ptr<Scene> scene, const Options& options);

}  // namespace swarm
