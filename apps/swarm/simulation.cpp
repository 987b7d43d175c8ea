#include "simulation.hpp"

#include <algorithm>
#include <utility>
#include <weft/persist.hpp>

namespace swarm {

Simulation::Simulation(const Options& options) : Simulation(options, make_start(options)) {}

Simulation::Simulation(const Options& options, std::unique_ptr<Scene> scene)
    : Simulation(options, populate(std::move(scene), options)) {}

Simulation::Simulation(const Options& options, Start start)
    : scene_(std::move(start.scene)),
      mods_(std::move(start.mods)),
      world_(std::move(start.world)),
      pool_(options.threads) {}

void Simulation::keep_history(std::size_t max_bytes) {
  constexpr std::size_t most_frames = 240;
  history_.emplace(most_frames, max_bytes);
  ticks_held_ = 0;
}

void Simulation::inspect(std::uint16_t port) {
  inspector_.emplace(world_, weft::InspectorOptions{port, history_ ? &*history_ : nullptr});
}

bool Simulation::may_tick() {
  if (!inspector_) return true;
  auto transaction = world_.begin<weft::FullAccess>();
  const bool running = inspector_->poll(transaction.world());
  count_ticks_held(transaction.world());
  return running;
}

void Simulation::reload_mods() {
  if (!mods_.have_changed()) return;
  auto transaction = world_.begin<weft::FullAccess>();
  if (!mods_.reload(transaction.world(), scene_->schedule) || !history_) return;
  history_->clear();
  ticks_held_ = 0;
}

void Simulation::run(std::uint64_t ticks, const std::function<void(std::uint64_t)>& report) {
  const auto start = std::chrono::steady_clock::now();
  auto transaction = world_.begin<weft::FullAccess>();
  // An inspector may take the world back meanwhile.
  const std::uint64_t first = transaction.tick_count();
  for (std::uint64_t done = 0; done < ticks;) {
    if (report) {
      report(done);
    }
    advance(transaction.world());
    done = transaction.tick_count() - std::min(first, transaction.tick_count());
  }
  count_ticks_held(transaction.world());
  transaction.commit();
  time_in_ticks_ += std::chrono::steady_clock::now() - start;
  ticks_run_ += ticks;
  if (ticks_run_ != 0) {
    milliseconds_a_tick_ = time_in_ticks_.count() / static_cast<double>(ticks_run_);
  }
}

void Simulation::rewind(std::uint64_t ticks) {
  ticks = std::min(ticks, ticks_held());
  if (ticks == 0) {
    return;
  }
  // One transaction, so that no reader sees the ticks between the frame and the target.
  auto transaction = world_.begin<weft::FullAccess>();
  weft::World& world = transaction.world();
  const std::uint64_t target = world.tick_count() - ticks;
  history_->rewind(world, target - target % ticks_between_frames);
  while (world.tick_count() < target) {
    advance(world);
  }
  count_ticks_held(world);
}

std::uint64_t Simulation::digest() const { return weft::hash(world_.snapshot()); }

void Simulation::advance(weft::World& world) {
  if (history_ && world.tick_count() % ticks_between_frames == 0) {
    history_->record(world);
  }
  scene_->tick(world, pool_);
}

void Simulation::count_ticks_held(const weft::World& world) {
  if (history_ && !history_->empty()) {
    ticks_held_ = world.tick_count() - std::min(world.tick_count(), history_->first_tick());
  }
}

}  // namespace swarm
