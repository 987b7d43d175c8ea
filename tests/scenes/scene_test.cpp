#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "scenes/types.hpp"
#include "support/churned_world.hpp"
#include "support/counting_resource.hpp"
#include "support/expect_error.hpp"

namespace weft::test {
namespace {

constexpr std::string_view harbour = R"({
  // As a person types it.
  "entities": [
    {"name": "gun", "parent": "船", "order": 1, "components": {"Follows": {"leader": "buoy"}}},
    {"name": "船", "components": {"Position": {"x": 1}, "Frozen": {}, "Health": {"hp": 3.0}}},
    {"name": "mast", "parent": "船", "components": {"OnFire": {"turns": 4}}},
    {"id": "buoy", "components": {"Disabled": {}}},
  ],
  "links": [{"relation": "Likes", "source": "船", "target": "buoy", "value": {"because": "gun"}}],
})";

void expect_harbour(const World& world, const std::vector<Entity>& made) {
  world.validate();
  ASSERT_EQ(made.size(), 4U);
  const Entity gun = made[0];
  const Entity ship = made[1];
  const Entity buoy = made[3];
  EXPECT_EQ(world.get<Name>(ship).text, "船");
  EXPECT_EQ(world.get<Position>(ship).x, 1);
  EXPECT_EQ(world.get<Position>(ship).y, 7);
  EXPECT_EQ(world.get<Health>(ship).hp, 3);
  EXPECT_TRUE(world.has<Frozen>(ship));
  EXPECT_EQ(world.children(ship), (std::vector{made[2], gun}));
  EXPECT_EQ(world.get<Follows>(gun).leader, buoy);
  EXPECT_EQ(world.get<Burning>(made[2]).ticks, 4);
  EXPECT_TRUE(world.has<Disabled>(buoy));
  EXPECT_FALSE(world.has<Name>(buoy));
  ASSERT_NE(world.find_link<Likes>(ship, buoy), nullptr);
  EXPECT_EQ(world.find_link<Likes>(ship, buoy)->because, gun);
  EXPECT_EQ(world.find_link<Likes>(ship, buoy)->much, 1);
}

TEST(Scene, SpawnsWithFreshIdsEachTime) {
  World world = churned_world();
  world.declare<Position, Health, Frozen, Burning, Follows, Likes>();
  const std::vector<Entity> first = spawn_scene(world, harbour);
  expect_harbour(world, spawn_scene(world, harbour));
  expect_harbour(world, first);
  EXPECT_EQ(world.size(), 8U);
}

TEST(Scene, ComesBackFromWhatIsWritten) {
  World world = knowing_world();
  const std::vector<Entity> made = spawn_scene(world, harbour);
  const std::string text = to_scene(world.snapshot(), made);
  World other = knowing_world();
  const std::vector<Entity> copies = spawn_scene(other, text);
  expect_harbour(other, copies);
  EXPECT_EQ(to_scene(other.snapshot(), copies), text);
}

TEST(Scene, KeepsAwkwardValuesAndEqualNames) {
  World world;
  const Entity first = world.spawn(Name{"twin"}, Uuid{1, ~std::uint64_t{0}});
  const Entity second = world.spawn(Name{"twin"}, awkward_cargo(first));
  const std::string text = to_scene(world.snapshot(), {first, second});
  EXPECT_NE(text.find(R"("-9007199254740993")"), std::string::npos) << text;
  World other = knowing_world();
  EXPECT_EQ(spawn_scene(other, text), (std::vector{first, second}));
  const std::optional<Difference> difference = first_difference(world.snapshot(), other.snapshot());
  EXPECT_FALSE(difference) << difference.value_or(Difference{}).text();
}

TEST(Scene, LeavesOutWhatItWasNotGiven) {
  World world = knowing_world();
  const std::vector<Entity> made = spawn_scene(world, harbour);
  const std::vector<Entity> gun = spawn_scene(world, to_scene(world.snapshot(), {made[0]}));
  EXPECT_EQ(world.get<Follows>(gun.at(0)).leader, Entity());
  EXPECT_EQ(world.parent(gun[0]), Entity());
  const std::vector<Entity> ship = spawn_scene(world, to_scene(world.snapshot(), {made[1]}));
  EXPECT_TRUE(world.targets<Likes>(ship.at(0)).empty());
  world.destroy(gun[0]);
  expect_error(ErrorKind::absent, [&] { return to_scene(world.snapshot(), gun); });
}

TEST(Scene, HooksSeeAllOfIt) {
  World world = knowing_world();
  int calls = 0;
  world.on_match([&](const Follows& follows, Navigator navigator, Entity gun) {
    EXPECT_TRUE(navigator.parent(gun) && follows.leader);
    ++calls;
  });
  spawn_scene(world, harbour);
  EXPECT_EQ(calls, 1);
}

TEST(Scene, AMistakeHasItsLineAndPathAndSpawnsNothing) {
  struct Mistake {
    const char* entity;
    const char* path;
    const char* words;
  };
  const Mistake mistakes[] = {
      {R"({"components": {"Postion": {}}})", ".components.Postion", R"(mean "Position")"},
      {R"({"components": {"Health": {"hq": 1}}})", ".components.Health.hq", R"(mean "hp")"},
      {R"({"component": {}})", ".component", R"(mean "components")"},
      {R"({"components": {"Health": {"hp": true}}})", ".components.Health.hp", "expected"},
      {R"({"components": {"Health": {"hp": 256}}})", ".components.Health.hp", "255"},
      {R"({"components": {"Health": {"hp": 1.5}}})", ".components.Health.hp", "1.5"},
      {R"({"components": {"Position": {"x": 1e39}}})", ".components.Position.x", "float"},
      {R"({"components": {"Cargo": {"weights": [1]}}})", ".components.Cargo.weights", "3"},
      {R"({"components": {"Cargo": {"gears": ["drve"]}}})", ".components.Cargo.gears[0]", "drive"},
      {R"({"components": {"Frozen": {}, "Frozen": {}}})", ".components", "duplicate"},
      {R"({"components": {"Burning": {}, "OnFire": {}}})", ".components.OnFire", "already"},
      {R"({"name": "first"})", ".name", "duplicate"},
      {R"({"parent": "frist"})", ".parent", R"(mean "first")"},
      {R"({"components": {"Follows": {"leader": "0v1"}}})", ".components.Follows.leader", "0v1"},
      {R"({"name": "me", "parent": "me"})", ".parent", "cycle"},
      {R"({"components": {"Uuid": "00000000-0000-0001-0000-000000000002"}})", ".components.Uuid",
       "unique"},
      {"7", "", "expected"}};
  World world = knowing_world();
  world.spawn(Uuid{1, 2});
  const std::uint64_t before = hash(world.snapshot());
  for (const Mistake& mistake : mistakes) {
    SCOPED_TRACE(mistake.entity);
    std::string text = "{\"entities\": [\r\n{\"name\": \"first\"},\r\n";
    text.append(mistake.entity).append("]}");
    expect_error([&] { spawn_scene(world, text); }, "line 3,",
                 std::string("$.entities[1]").append(mistake.path), mistake.words);
  }
  expect_error([&] { spawn_scene(world, to_json(world.snapshot())); }, "load_json");
  expect_error([&] { load_json(world, harbour); }, "spawn_scene");
  EXPECT_EQ(hash(world.snapshot()), before);
}

TEST(Scene, SpawnsNothingPastALimitOrWithoutMemory) {
  World small = knowing_world({.max_entities = 3});
  expect_error(ErrorKind::limit, [&] { spawn_scene(small, harbour); }, "line 7", "max_entities");
  EXPECT_EQ(small.size(), 0U);

  std::size_t allowed = 0;
  for (bool spawned = false; !spawned; ++allowed) {
    CountingResource memory;
    World world = knowing_world({.memory = &memory});
    memory.fail_after(allowed);
    try {
      spawned = spawn_scene(world, harbour).size() == 4;
    } catch (const Error& error) {
      ASSERT_EQ(error.kind(), ErrorKind::memory) << error.what();
    }
    memory.stop_failing();
    world.validate();
    ASSERT_EQ(world.size(), spawned ? 4U : 0U);
  }
  EXPECT_GT(allowed, 20U);
}

TEST(SavedWorld, KeepsAwkwardValues) {
  World world;
  world.destroy(world.spawn());
  const Entity other = world.spawn();
  world.spawn(awkward_cargo(other));
  world.set_resource(awkward_cargo(other));
  World copy = knowing_world();
  load_json(copy, to_json(world.snapshot()));
  EXPECT_EQ(to_bytes(copy.snapshot()), to_bytes(world.snapshot()));
}

TEST(SavedWorld, CanBeEditedByHand) {
  World world;
  const Entity entity = world.spawn(Position{41, 42});
  const auto load_with = [&, text = to_json(world.snapshot())](std::string_view from,
                                                               std::string_view to) {
    return load_json(world, std::string(text).replace(text.find(from), from.size(), to));
  };
  EXPECT_EQ(load_with(R"("y": 42)", R"("z": 1, /* gone */)").unknown,
            std::vector<std::string>{"Position.z"});
  EXPECT_EQ(world.get<Position>(entity).y, 7);
  expect_error([&] { load_with("41", "[]"); }, "line ", "$.entities[0].components.Position.x");
  expect_error([&] { load_with(R"("weft": 1)", R"("weft": 2)"); }, "newer");
  EXPECT_EQ(world.get<Position>(entity).x, 41);
}

TEST(SavedWorld, AValueThatNestsTooDeepIsRefusedWhenSaved) {
  Cargo cargo;
  Branch* last = &cargo.tree;
  for (int depth = 0; depth < 100; ++depth) last = &last->twigs.emplace_back();
  World world;
  world.spawn(std::move(cargo));
  expect_error(ErrorKind::limit, [&] { return to_bytes(world.snapshot()); }, "128");
}

}  // namespace
}  // namespace weft::test
