#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <weft/weft.hpp>

#include "options.hpp"
#include "scene.hpp"

namespace swarm {

/// A scene, its world and the threads that run it.
class Simulation {
 public:
  explicit Simulation(const Options& options);

  void tick();
  void draw(Canvas& canvas) { scene_->draw(world_, canvas); }
  std::uint64_t digest() { return scene_->digest(world_); }

  weft::World& world() { return world_; }

  /// The mean over every call of `tick`, or zero before the first.
  [[nodiscard]] double milliseconds_a_tick() const;

 private:
  std::unique_ptr<Scene> scene_;
  weft::World world_;
  weft::ThreadPool pool_;
  std::chrono::duration<double, std::milli> time_in_ticks_{};
  std::uint64_t ticks_run_ = 0;
};

}  // namespace swarm
