#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <weft/inspector.hpp>

#include "options.hpp"
#include "scene.hpp"
#include "start.hpp"

namespace swarm {

/// A scene, its world, its past and the threads that run it. One thread at a time may call the
/// members that are not const; any other may call the const ones meanwhile, and never waits.
class Simulation {
 public:
  explicit Simulation(const Options& options);
  Simulation(const Options& options, std::unique_ptr<Scene> scene);
  Simulation(const Options& options, Start start);

  /// Lets later ticks be rewound. `max_bytes` covers the world and its past together.
  void keep_history(std::size_t max_bytes);
  /// After `keep_history`, if that is called at all.
  void inspect(std::uint16_t port);
  /// Serves the inspector, if there is one. False while it has paused the world.
  bool may_tick();
  /// Takes the mods whose files have changed. The past is then dropped, since it is of other rules.
  void reload_mods();

  void tick() { run(1); }
  /// As one transaction, so a page is copied once rather than at every tick. `report` is told
  /// before each tick how many are done.
  void run(std::uint64_t ticks, const std::function<void(std::uint64_t)>& report = {});
  /// Goes back by `ticks`, or as far as the history reaches.
  void rewind(std::uint64_t ticks);

  [[nodiscard]] std::uint64_t digest() const;
  void draw(Canvas& canvas) const { scene_->draw(world_, canvas); }
  [[nodiscard]] const weft::SharedWorld& world() const { return world_; }
  [[nodiscard]] std::uint64_t tick_count() const { return world_.begin<>().tick_count(); }
  /// How far back `rewind` can go now.
  [[nodiscard]] std::uint64_t ticks_held() const { return ticks_held_; }
  /// The mean over the ticks of `tick` and `run`, or zero before the first.
  [[nodiscard]] double milliseconds_a_tick() const { return milliseconds_a_tick_; }

  /// A frame costs nearly a whole world, so few are kept, and the ticks between them run again.
  static constexpr std::uint64_t ticks_between_frames = 15;

 private:
  void advance(weft::World& world);
  void count_ticks_held(const weft::World& world);

  std::unique_ptr<Scene> scene_;
  apps::Mods mods_;
  weft::SharedWorld world_;
  std::optional<weft::History> history_;
  weft::ThreadPool pool_;
  std::optional<weft::Inspector> inspector_;
  std::chrono::duration<double, std::milli> time_in_ticks_{};
  std::uint64_t ticks_run_ = 0;
  std::atomic<std::uint64_t> ticks_held_ = 0;
  std::atomic<double> milliseconds_a_tick_ = 0;
};

}  // namespace swarm
