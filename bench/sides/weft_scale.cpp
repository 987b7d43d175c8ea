#include <utility>

#include "sides/memory_warmth.hpp"
#include "sides/scale.hpp"
#include "sides/weft_world.hpp"

namespace bench::scale {
namespace {

template <std::size_t N>
struct AgeSome {
  void each(Age& age, weft::With<Tag<tag_of(N, 0)>, Tag<tag_of(N, 1)>, Tag<tag_of(N, 2)>>) const {
    GrowOlder{}.each(age);
  }
};

template <std::size_t... Ns>
weft::Schedule<AgeSome<Ns>...> schedule_of(std::index_sequence<Ns...>);

class CrowdTrial final : public Trial {
 public:
  explicit CrowdTrial(bool churning) : churning_(churning) {
    for (std::size_t i = 0; i < crowd_entities; ++i) {
      last_ = world_.spawn(Age{});
      weft_side::add_tags<crowd_tags>(world_, last_, i % crowd_tables);
    }
    last_ = world_.spawn(Age{});
  }

  void step() override {
    if (churning_) world_.destroy(std::exchange(last_, world_.spawn(Age{})));
    schedule_.run(world_);
  }

  std::uint64_t checksum() override {
    Checksum sum;
    world_.each([&](const Age& age) { sum.add(age); });
    return sum.value();
  }

 private:
  bool churning_;
  weft::World world_;
  weft::Entity last_;
  decltype(schedule_of(std::make_index_sequence<crowd_systems>())) schedule_;
};

class WeftGrowth final : public GrowthTrial {
 public:
  void step() override {
    return_free_memory();
    weft::World world;
    const weft::Schedule<Move> schedule;
    grow([&](std::size_t i) { world.spawn(position_of(i), velocity_of(i)); },
         [&] { schedule.run(world); });
    checksum_ = weft_side::checksum_of(world);
  }
};

}  // namespace

TrialPointer crowd_with_weft(bool churning) { return std::make_unique<CrowdTrial>(churning); }
TrialPointer grow_with_weft() { return std::make_unique<WeftGrowth>(); }

}  // namespace bench::scale
