#pragma once

#include <cstdint>

#include "options.hpp"
#include "simulation.hpp"
#include "window.hpp"

namespace swarm {

/// Runs flat out, showing progress if standard error is a terminal.
void run_headless(Simulation& simulation, std::uint64_t ticks);

/// Draws on this thread while another simulates, until the user quits or `options.ticks` is
/// reached. An exception on either thread stops both, and is thrown from here.
void run_in_window(Simulation& simulation, Window& window, const Options& options);

}  // namespace swarm
