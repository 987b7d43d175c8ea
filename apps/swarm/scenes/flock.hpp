#pragma once

#include <memory>

#include "scene.hpp"

namespace swarm {

/// Birds that flock and breed, and hawks that hunt them.
std::unique_ptr<Scene> make_flock();

}  // namespace swarm
