#pragma once

#include <weft/weft.hpp>

#include "canvas.hpp"

namespace swarm::flock {

/// The whole field: birds as streaks coloured by their heading, and hawks as embers.
void paint(const weft::World& world, Canvas& canvas);

}  // namespace swarm::flock
