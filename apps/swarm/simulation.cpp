#include "simulation.hpp"

#include "scenes/catalogue.hpp"

namespace swarm {

Simulation::Simulation(const Options& options)
    : scene_(make_scene(options.scene)),
      world_(weft::WorldOptions{.seed = options.seed}),
      pool_(options.threads) {
  scene_->populate(world_, options.entities, options.seed);
}

void Simulation::tick() {
  const auto start = std::chrono::steady_clock::now();
  scene_->tick(world_, pool_);
  time_in_ticks_ += std::chrono::steady_clock::now() - start;
  ++ticks_run_;
}

double Simulation::milliseconds_a_tick() const {
  return ticks_run_ == 0 ? 0 : time_in_ticks_.count() / static_cast<double>(ticks_run_);
}

}  // namespace swarm
