#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "history.hpp"
#include "scenes/catalogue.hpp"
#include "scenes/flock_components.hpp"

namespace swarm {
namespace {

Options options_for(const std::string& scene, std::size_t entities) {
  Options options;
  options.scene = scene;
  options.entities = entities;
  options.threads = 2;
  return options;
}

TEST(Scenes, RewindingReachesTheSameStates) {
  for (const std::string& scene : scene_names()) {
    SCOPED_TRACE(scene);
    Simulation simulation(options_for(scene, 5000));
    History history(simulation, std::uint64_t{1} << 30U);
    std::vector<std::uint64_t> states{simulation.digest()};
    while (states.size() <= 80) {
      history.advance();
      states.push_back(simulation.digest());
    }
    history.rewind(57);
    EXPECT_EQ(simulation.world().tick_count(), 23U);
    for (std::size_t tick = 23; tick < states.size(); ++tick) {
      ASSERT_EQ(simulation.digest(), states[tick]) << "tick " << tick;
      history.advance();
    }
  }
}

TEST(Flock, BothKindsStayAliveAndBounded) {
  constexpr std::size_t entities = 1600;
  Simulation simulation(options_for("flock", entities));
  const weft::World& world = simulation.world();
  const flock::Habitat habitat = world.resource<flock::Habitat>();
  for (int tick = 0; tick < 3000; ++tick) {
    const std::size_t birds = world.count<flock::Bird>();
    const std::size_t hawks = world.count<flock::Hawk>();
    simulation.tick();
    ASSERT_EQ(world.resource<flock::Census>().birds, birds);
    ASSERT_EQ(world.resource<flock::Census>().hawks, hawks);
    ASSERT_NEAR(static_cast<double>(birds), entities, 0.05 * entities);
    ASSERT_GT(hawks + world.count<flock::Hawk>(), 0U);
    ASSERT_LE(hawks, 2 * habitat.hawks);
  }

  std::size_t in_reused_slots = 0;
  world.each([&](weft::Entity entity, const flock::Position& p) {
    in_reused_slots += entity.generation() > 1 ? 1U : 0U;
    EXPECT_NEAR(p.x, habitat.width / 2, habitat.width / 2 + 20);
    EXPECT_NEAR(p.y, habitat.height / 2, habitat.height / 2 + 20);
  });
  EXPECT_GT(in_reused_slots, 20U) << "too few died and were replaced";
}

TEST(Flock, OneBirdIsEnough) {
  Simulation simulation(options_for("flock", 1));
  for (int tick = 0; tick < 1000; ++tick) {
    simulation.tick();
    ASSERT_GE(simulation.world().size(), 1U);
    ASSERT_LE(simulation.world().size(), 3U);
  }
}

}  // namespace
}  // namespace swarm
