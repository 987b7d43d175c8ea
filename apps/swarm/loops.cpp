#include "loops.hpp"

#include <unistd.h>

#include <chrono>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <string>
#include <thread>

#include "history.hpp"

namespace swarm {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::uint64_t ticks_a_second = 60;
constexpr std::uint64_t ticks_rewound_a_frame = 3;

std::string seconds_of(std::uint64_t ticks) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(1) << static_cast<double>(ticks) / ticks_a_second << " s";
  return text.str();
}

std::string title_of(Simulation& simulation, const History& history, const char* activity) {
  std::ostringstream title;
  title << "weft-swarm | tick " << simulation.world().tick_count() << " | " << std::fixed
        << std::setprecision(1) << simulation.milliseconds_a_tick() << " ms a tick | " << activity
        << " | hold R to rewind " << seconds_of(history.ticks_held());
  return title.str();
}

void describe_rewinding(const History& history, const Options& options) {
  if (history.capacity() == 0) {
    std::cout << "rewinding is off: one snapshot may need more than --history "
              << options.history_mebibytes << " MiB\n";
  } else {
    std::cout << "hold R to rewind up to "
              << seconds_of(history.capacity() * History::ticks_between_snapshots) << " ("
              << history.capacity() << " snapshots, at most " << options.history_mebibytes
              << " MiB)\n";
  }
  std::cout << "Space pauses, Escape quits\n" << std::flush;
}

}  // namespace

void run_headless(Simulation& simulation, std::uint64_t ticks) {
  const bool on_terminal = isatty(STDERR_FILENO) != 0;
  Clock::time_point next_report = Clock::now();
  for (std::uint64_t tick = 0; tick < ticks; ++tick) {
    if (on_terminal && Clock::now() >= next_report) {
      std::cerr << "\rtick " << tick << " of " << ticks;
      next_report = Clock::now() + std::chrono::milliseconds(100);
    }
    simulation.tick();
  }
  if (on_terminal) {
    std::cerr << "\r\033[K";
  }
}

void run_in_window(Simulation& simulation, Window& window, const Options& options) {
  constexpr auto frame_time = std::chrono::nanoseconds(std::chrono::seconds(1)) / ticks_a_second;
  History history(simulation, std::uint64_t{options.history_mebibytes} << 20U);
  describe_rewinding(history, options);

  Canvas canvas;
  bool paused = false;
  while (!options.ticks || simulation.world().tick_count() < *options.ticks) {
    const auto frame_end = Clock::now() + frame_time;
    const Input input = window.poll();
    if (input.quit) {
      return;
    }
    paused = paused != input.toggle_pause;
    const char* activity = "paused";
    if (input.rewind) {
      history.rewind(ticks_rewound_a_frame);
      activity = "rewinding";
    } else if (!paused) {
      history.advance();
      activity = "running";
    }
    simulation.draw(canvas);
    window.show(canvas, title_of(simulation, history, activity));
    std::this_thread::sleep_until(frame_end);
  }
}

}  // namespace swarm
