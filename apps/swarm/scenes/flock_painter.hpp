#pragma once

#include <weft/weft.hpp>

#include "canvas.hpp"
#include "scenes/flock_components.hpp"

namespace swarm::flock {

using Visible = weft::Read<Position, Velocity, Habitat>;

/// The whole field: birds as streaks coloured by their heading, and hawks as embers.
void paint(weft::Access<Visible> world, Canvas& canvas);

}  // namespace swarm::flock
