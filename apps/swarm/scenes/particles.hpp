#pragma once

#include <memory>

#include "scene.hpp"

namespace swarm {

/// Fountains of sparks that fall, bounce, twinkle, die and are replaced.
std::unique_ptr<Scene> make_particles();

}  // namespace swarm
