#include "loops.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <string>
#include <thread>

#include "simulation_thread.hpp"

namespace swarm {
namespace {

using Clock = std::chrono::steady_clock;

std::string seconds_of(std::uint64_t ticks) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(1) << static_cast<double>(ticks) / ticks_a_second << " s";
  return text.str();
}

std::string title_of(const Simulation& simulation, const char* activity) {
  std::ostringstream title;
  title << "weft-swarm | tick " << simulation.tick_count() << " | " << std::fixed
        << std::setprecision(1) << simulation.milliseconds_a_tick() << " ms a tick | " << activity
        << " | hold R to rewind " << seconds_of(simulation.ticks_held());
  return title.str();
}

}  // namespace

void run_headless(Simulation& simulation, std::uint64_t ticks) {
  const bool on_terminal = isatty(STDERR_FILENO) != 0;
  Clock::time_point next_report = Clock::now();
  simulation.run(ticks, [&](std::uint64_t tick) {
    if (on_terminal && Clock::now() >= next_report) {
      std::cerr << "\rtick " << tick << " of " << ticks;
      next_report = Clock::now() + std::chrono::milliseconds(100);
    }
  });
  if (on_terminal) {
    std::cerr << "\r\033[K";
  }
}

void run_in_window(Simulation& simulation, Window& window, const Options& options) {
  if (options.history_mebibytes != 0) {
    simulation.keep_history(options.history_mebibytes << 20U);
    std::cout << "hold R to rewind; ";
  }
  std::cout << "Space pauses, Escape quits\n" << std::flush;
  if (options.inspect) simulation.inspect(*options.inspect);

  Canvas canvas;
  bool paused = false;
  std::optional<std::uint64_t> last_tick = options.ticks;
  if (last_tick) {
    *last_tick += std::min(simulation.tick_count(), ~*last_tick);
  }
  SimulationThread thread(simulation, last_tick);
  while (!thread.finished()) {
    const auto frame_end = Clock::now() + tick_time;
    const Input input = window.poll();
    if (input.quit) {
      break;
    }
    paused = paused != input.toggle_pause;
    thread.set_paused(paused);
    thread.set_rewinding(input.rewind);
    simulation.draw(canvas);
    const char* activity = input.rewind ? "rewinding" : paused ? "paused" : "running";
    window.show(canvas, title_of(simulation, activity));
    std::this_thread::sleep_until(frame_end);
  }
  thread.stop();
}

}  // namespace swarm
