#include <chrono>
#include <cmath>

#include "harness/checksum.hpp"
#include "scenes/flock_components.hpp"
#include "scenes/flock_world.hpp"
#include "sides/weft_side.hpp"

namespace bench::weft_side {
namespace {

static_assert(flock_ticks == swarm::flock::ticks_between_sorts);

class FlockTrial : public Trial {
 public:
  FlockTrial(std::size_t count, std::size_t threads) : pool_(threads) {
    swarm::flock::populate(world_, count, 1);
    swarm::flock::add_systems(schedule_);
    schedule_.run(world_, pool_);  // The first sorts shuffled rows, and allocates the grids.
  }

  void step() override {
    for (int i = 0; i < flock_ticks; ++i) {
      schedule_.run(world_, pool_);
    }
  }
  std::uint64_t checksum() override {
    using namespace swarm::flock;
    Checksum sum;
    sum.add(world_.resource<const Habitat>(), world_.resource<const Census>());
    std::uint32_t row = 0;
    world_.each([&](weft::Entity entity, const swarm::flock::Position& p,
                    const swarm::flock::Velocity& v, const Bird* bird, const Hawk* hawk) {
      sum.add(row++, entity.bits(), p, v, bird != nullptr ? *bird : Bird{},
              hawk != nullptr ? *hawk : Hawk{});
    });
    return sum.value();
  }

 protected:
  weft::World world_;

 private:
  weft::ThreadPool pool_;
  weft::DynamicSchedule schedule_;
};

class FlockByEntityTrial final : public FlockTrial {
 public:
  explicit FlockByEntityTrial(std::size_t count) : FlockTrial(count, 1) {}

  void step() override {
    const auto start = std::chrono::steady_clock::now();
    FlockTrial::step();
    elapsed_ = std::chrono::steady_clock::now() - start;
  }

  [[nodiscard]] double reading() const override {
    return elapsed_.count() / flock_ticks / static_cast<double>(world_.size());
  }

  /// Flocks of different sizes can agree only on their density, here to a twentieth.
  std::uint64_t checksum() override {
    const auto& habitat = world_.resource<const swarm::flock::Habitat>();
    const float density = static_cast<float>(world_.size()) / (habitat.width * habitat.height);
    return static_cast<std::uint64_t>(std::lround(20 * density));
  }

 private:
  std::chrono::duration<double> elapsed_{};
};

}  // namespace

TrialPointer flock(std::size_t count, std::size_t threads) {
  return std::make_unique<FlockTrial>(count, threads);
}

TrialPointer flock_by_entity(std::size_t count) {
  return std::make_unique<FlockByEntityTrial>(count);
}

}  // namespace bench::weft_side
