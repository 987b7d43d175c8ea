#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "scenes/catalogue.hpp"
#include "scenes/flock_components.hpp"
#include "simulation.hpp"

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
    simulation.keep_history(std::size_t{1} << 30U);
    std::vector<std::uint64_t> states{simulation.digest()};
    while (states.size() <= 80) {
      simulation.tick();
      states.push_back(simulation.digest());
    }
    // Steps that land on frames, and between them.
    for (std::size_t tick = 79; tick >= 60; --tick) {
      simulation.rewind(1);
      ASSERT_EQ(simulation.digest(), states[tick]) << "tick " << tick;
    }
    simulation.rewind(37);
    EXPECT_EQ(simulation.tick_count(), 23U);
    for (std::size_t tick = 23; tick < states.size(); ++tick) {
      ASSERT_EQ(simulation.digest(), states[tick]) << "tick " << tick;
      simulation.tick();
    }
    simulation.rewind(1000);
    EXPECT_EQ(simulation.digest(), states.front());
  }
}

TEST(Scenes, ASmallHistoryForgetsTheOldestTicks) {
  Simulation simulation(options_for("particles", 5000));
  const auto bytes_used = [&] { return simulation.world().begin<>().stats().bytes_used; };
  const std::size_t world_bytes = bytes_used();
  simulation.keep_history(5 * world_bytes);
  std::vector<std::uint64_t> states{simulation.digest()};
  while (states.size() <= 300) {
    simulation.tick();
    states.push_back(simulation.digest());
    // The limit is applied as a frame is recorded, and that frame's cost comes afterwards.
    ASSERT_LE(bytes_used(), 7 * world_bytes);
  }
  const std::uint64_t held = simulation.ticks_held();
  EXPECT_GT(held, Simulation::ticks_between_frames);
  EXPECT_LT(held, 300U);
  simulation.rewind(1000);
  EXPECT_EQ(simulation.ticks_held(), 0U);
  EXPECT_EQ(simulation.digest(), states[300 - held]);
}

TEST(Flock, BothKindsStayAliveAndBounded) {
  constexpr std::size_t entities = 1600;
  Simulation simulation(options_for("flock", entities));
  const auto world = [&] { return simulation.world().snapshot(); };
  const flock::Habitat habitat = world().resource<flock::Habitat>();
  for (int tick = 0; tick < 3000; ++tick) {
    const std::size_t birds = world().count<flock::Bird>();
    const std::size_t hawks = world().count<flock::Hawk>();
    simulation.tick();
    ASSERT_EQ(world().resource<flock::Census>().birds, birds);
    ASSERT_EQ(world().resource<flock::Census>().hawks, hawks);
    ASSERT_NEAR(static_cast<double>(birds), entities, 0.05 * entities);
    ASSERT_GT(hawks + world().count<flock::Hawk>(), 0U);
    ASSERT_LE(hawks, 2 * habitat.hawks);
  }

  std::size_t in_reused_slots = 0;
  world().each([&](weft::Entity entity, const flock::Position& p) {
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
    ASSERT_GE(simulation.world().begin<>().size(), 1U);
    ASSERT_LE(simulation.world().begin<>().size(), 3U);
  }
}

}  // namespace
}  // namespace swarm
