#include "simulation_thread.hpp"

namespace swarm {

SimulationThread::SimulationThread(Simulation& simulation, std::optional<std::uint64_t> last_tick)
    : simulation_(&simulation), last_tick_(last_tick), thread_([this](const std::stop_token& stop) {
        try {
          run(stop);
        } catch (...) {
          failure_ = std::current_exception();
        }
        finished_ = true;
      }) {}

void SimulationThread::set_rewinding(bool rewinding) {
  if (!rewinding_.exchange(rewinding) && rewinding) {
    rewind_owed_ = true;
  }
}

void SimulationThread::stop() {
  thread_.request_stop();
  thread_.join();
  if (failure_) {
    std::rethrow_exception(failure_);
  }
}

void SimulationThread::run(const std::stop_token& stop) {
  constexpr std::uint64_t ticks_rewound_a_step = 3;
  while (!stop.stop_requested() && (!last_tick_ || simulation_->tick_count() < *last_tick_)) {
    const auto step_end = std::chrono::steady_clock::now() + tick_time;
    simulation_->reload_mods();
    const bool may_tick = simulation_->may_tick();
    if (rewind_owed_.exchange(false) || rewinding_) {
      simulation_->rewind(ticks_rewound_a_step);
    } else if (!paused_ && may_tick) {
      simulation_->tick();
    }
    std::this_thread::sleep_until(step_end);
  }
}

}  // namespace swarm
