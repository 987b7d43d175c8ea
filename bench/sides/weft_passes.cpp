#include <optional>
#include <utility>

#include "sides/weft_side.hpp"
#include "sides/weft_world.hpp"

namespace bench::weft_side {
namespace {

class MoveTrial final : public Trial {
 public:
  explicit MoveTrial(weft::World world) : world_(std::move(world)) {}

  void step() override { schedule_.run(world_); }
  std::uint64_t checksum() override { return checksum_of(world_); }

 private:
  weft::World world_;
  weft::Schedule<Move> schedule_;
};

class FrameTrial final : public Trial {
 public:
  FrameTrial(std::size_t count, Plan plan)
      : schedule_(weft::ScheduleOptions{.fuse = plan != Plan::unfused,
                                        .wide_vectors = plan != Plan::narrow_vectors}) {
    if (plan == Plan::with_pool) {
      pool_.emplace(2);
    }
    spawn_frame_world<std::type_identity_t>(world_, count);
  }

  void step() override {
    if (pool_) {
      schedule_.run(world_, *pool_);
    } else {
      schedule_.run(world_);
    }
  }

  std::uint64_t checksum() override {
    return checksum_of<Acceleration, Health, Damage, Age>(world_);
  }

 private:
  weft::World world_;
  weft::Schedule<ApplyForces, Accelerate, Move, Bounce, TakeDamage, Revive, GrowOlder> schedule_;
  std::optional<weft::ThreadPool> pool_;
};

}  // namespace

TrialPointer move(std::size_t count) {
  weft::World world;
  spawn_movers(world, count);
  return std::make_unique<MoveTrial>(std::move(world));
}

TrialPointer move_fragmented(std::size_t count) {
  weft::World world;
  for (std::size_t i = 0; i < count; ++i) {
    const weft::Entity entity = world.spawn(position_of(i), velocity_of(i));
    add_tags<tag_count>(world, entity, i);
  }
  return std::make_unique<MoveTrial>(std::move(world));
}

TrialPointer frame(std::size_t count, Plan plan) {
  return std::make_unique<FrameTrial>(count, plan);
}

}  // namespace bench::weft_side
