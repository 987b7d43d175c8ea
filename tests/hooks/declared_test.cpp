// Hooks that types and systems declare, and those that effects run.
#include <gtest/gtest.h>

#include <span>
#include <string>
#include <vector>
#include <weft/weft.hpp>

#include "support/layouts.hpp"

namespace weft::test {
namespace {

struct Log {
  std::string text;
};
struct Mesh {
  int id = 0;
};
struct Light {};
struct Body {};
struct Asleep {};

struct Life {
  using Effect = int;
  static Life apply(const Life& life, std::span<const int> hits) {
    return {life.points - static_cast<int>(hits.size())};
  }
  int points = 0;
};

}  // namespace
}  // namespace weft::test

template <>
struct weft::Traits<weft::test::Mesh> {
  using Mesh = test::Mesh;
  static void on_match(const Mesh& mesh, Res<test::Log> log) {
    log->text.append("+").append(std::to_string(mesh.id));
  }
  static void on_unmatch(Res<test::Log> log) { log->text += "-"; }
  static void on_replace(Entity, const Mesh& old, const Mesh& now, Res<test::Log> log) {
    log->text += std::to_string(old.id) + ">" + std::to_string(now.id);
  }
};

template <>
struct weft::Traits<weft::test::Light> {
  static constexpr auto storage = Storage::sparse;
  static constexpr HookOptions hook_options{.existing = true};
  static inline int put_out = 0;
  static void on_match(Res<test::Log> log) { log->text += "L"; }
  static void on_unmatch() { ++put_out; }
};

namespace weft::test {
namespace {

TEST(TraitHooks, RunInEveryWorldThatMeetsTheType) {
  World world;
  world.set_resource(Log{});
  world.spawn(Body{});
  const Entity entity = world.spawn(Mesh{1});
  World fork(world.snapshot());
  World unrelated;
  unrelated.restore(world.snapshot());
  for (World* each : {&world, &fork, &unrelated}) {
    each->add(entity, Mesh{2});
    each->destroy_all<>();
    EXPECT_EQ(each->resource<Log>().text, "+11>2-");
  }
}

TEST(TraitHooks, RunFirstAndByNameWhicheverTypeCameFirst) {
  const int put_out = Traits<Light>::put_out;
  for (const bool mesh_first : {false, true}) {
    World world;
    world.set_resource(Log{});
    world.on_match([](Res<Log> log) { log->text += "!"; });
    if (mesh_first) {
      world.spawn(Mesh{1}, Light{});
    } else {
      world.spawn(Light{}, Mesh{1});
    }
    EXPECT_EQ(world.resource<Log>().text, "L+1!");
  }
  EXPECT_EQ(Traits<Light>::put_out, put_out + 2);
}

TEST(TraitHooks, AForkBidsNoFarewellToWhatItNeverMet) {
  World world;
  world.set_resource(Log{});
  world.spawn(Light{});
  const int put_out = Traits<Light>::put_out;
  EXPECT_EQ(World(world.snapshot()).count<Light>(), 1U);
  EXPECT_EQ(Traits<Light>::put_out, put_out);
}

struct Physics {
  void init() { bodies = 0; }
  void each(With<Body>, Without<Asleep>) const {}
  void on_match() { ++bodies; }
  void on_unmatch(Entity) { --bodies; }
  int bodies = -1;
};

TEST(SystemHooks, FollowTheEntitiesOfTheSystemFromItsFirstRun) {
  World world;
  const Schedule<Physics> schedule;
  const auto bodies = [](const World& in) { return in.resource<Physics>().bodies; };
  const Entity first = world.spawn(Body{});
  world.spawn(Body{});
  const Snapshot unstarted = world.snapshot();
  schedule.run(world);
  EXPECT_EQ(bodies(world), 2);
  world.add(first, Asleep{});
  EXPECT_EQ(bodies(world), 1);

  World fork(world.snapshot());
  schedule.disable<Physics>(fork);
  fork.remove<Asleep>(first);
  EXPECT_EQ(bodies(fork), 2);
  schedule.enable<Physics>(fork);
  schedule.reset<Physics>(fork);
  fork.spawn(Body{});
  EXPECT_EQ(bodies(fork), 0);
  schedule.run(fork);
  EXPECT_EQ(bodies(fork), 3);

  world.restore(unstarted);
  world.spawn(Body{});
  EXPECT_EQ(world.find_resource<Physics>(), nullptr);
  schedule.run(world);
  EXPECT_EQ(bodies(world), 3);
}

struct Count {
  int each(const Life&) const { return 1; }
  int reduce(int a, int b) const { return a + b; }
  void finish(int count) { total = count; }
  int total = 0;
};
struct Breathe {
  void on_match(Entity entity, With<Body>, Commands& commands) const {
    commands.add(entity, Life{1});
  }
};
struct Hit {
  void each(Entity entity, With<Life>, Effects<Life> hits) const { hits.send(entity, 1); }
};
struct Tally {
  int each(With<Body>) const { return 1; }
  int reduce(int a, int b) const { return a + b; }
  void finish(int count) { total = count; }
  int total = 0;
};

TEST(SystemHooks, TheirCommandsComeBetweenTheNeighbouringSystems) {
  World world;
  world.spawn(Body{});
  const Schedule<Count, Breathe> schedule;
  schedule.run(world);
  EXPECT_EQ(world.resource<Count>().total, 0);
  schedule.run(world);
  EXPECT_EQ(world.resource<Count>().total, 1);
}

TEST(ReplaceHooks, RunOnEffectsBeforeTheNextSystem) {
  ThreadPool pool(3);
  World world;
  spawn_each(world, many, [](int number) { return std::tuple(Life{1 + number % 2}, Body{}); });
  world.on_replace([](Entity entity, const Life& old, const Life& now, Commands& commands) {
    EXPECT_EQ(now.points, old.points - 1);
    if (now.points == 0) commands.destroy(entity);
  });
  Schedule<Hit, Tally>().run(world, pool);
  EXPECT_EQ(world.resource<Tally>().total, many / 2);
  world.validate();
}

}  // namespace
}  // namespace weft::test
