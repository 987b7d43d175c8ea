#pragma once

#include <cstdint>

#include "options.hpp"
#include "simulation.hpp"
#include "window.hpp"

namespace swarm {

/// Runs flat out, showing progress if standard error is a terminal.
void run_headless(Simulation& simulation, std::uint64_t ticks);

/// Runs a tick a frame, at up to 60 a second, until the user quits or `options.ticks` is reached.
void run_in_window(Simulation& simulation, Window& window, const Options& options);

}  // namespace swarm
