// What a well-behaved mod does to a world, and what the world keeps of it.
#include "mods/host.hpp"

namespace weft::test::modded {
namespace {

std::int64_t tally(const World& world, const std::string& field) {
  const std::string json = to_json(world.snapshot());
  const std::size_t key =
      json.find('"' + field + "\": ", json.find("\"rust.Tally\": {", json.find("\"resources\"")));
  return std::stoll(json.substr(key + field.size() + 4));
}

TEST_P(Modded, ItsSystemsTakeTheirPlaceAndUseTheHostsTypes) {
  EXPECT_EQ(join("rust1").name(), "rust");
  world.emit(Ping{3});
  world.emit(Ping{4});
  run(3);
  EXPECT_EQ(world.get<Velocity>(box).x, 98);
  EXPECT_EQ(world.get<Position>(box).y, 100 + 99 + 98) << "the mod goes before Move";
  EXPECT_EQ(world.component(box, "rust.Rust")["age"].as_unsigned(), 2U);
  EXPECT_TRUE(contains(world.describe(box), "rust.Rust {age: 2, pattern: "));
  EXPECT_EQ(tally(world, "pings"), 7);
  run(8);
  EXPECT_FALSE(world.alive(box));
  EXPECT_EQ(lines, std::vector<std::string>());
}

TEST_P(Modded, EventsOrderTwoMods) {
  join("rust1");
  Mod(guest("vandal"), grants, options).join(schedule);
  run(3);
  EXPECT_EQ(tally(world, "pings"), 1 + 2 + 3);
  expect_error([&] { Mod(guest("rust2"), grants, options).join(schedule); }, "mod.rust already");
  EXPECT_TRUE(mod->leave(schedule));
  EXPECT_FALSE(mod->leave(schedule));
  run();
  EXPECT_EQ(tally(world, "turns"), 3);
}

TEST_P(Modded, ItsTypesAndStaticsRollBack) {
  join("rust1");
  run(2);
  const Snapshot early = world.snapshot();
  run(3);
  const std::uint64_t late = hash(world.snapshot());
  world.restore(early);
  run();
  EXPECT_EQ(tally(world, "turns"), 3);

  World fork(early);
  for (int tick = 0; tick < 3; ++tick) {
    schedule.run(fork);
    if (tick < 2) run();
  }
  EXPECT_EQ(hash(world.snapshot()), late);
  EXPECT_EQ(hash(fork.snapshot()), late);
}

TEST_P(Modded, MemoryThatItGrewRollsBack) {
  join("vandal");
  run();
  const Snapshot small = world.snapshot();
  order(deed_grow, 3);
  order(deed_grow, 1);
  const std::uint64_t grown = hash(world.snapshot());
  world.restore(small);
  order(deed_grow, 3);
  order(deed_grow, 1);
  EXPECT_EQ(hash(world.snapshot()), grown);
  EXPECT_EQ(mod->fault(world), "");
}

TEST_P(Modded, ASaveGoesOnAlikeOnEveryEngine) {
  world.spawn_many(5000, [](std::size_t i) { return Velocity{static_cast<float>(i), 1}; });
  join("rust1");
  run(3);
  const std::vector<std::byte> saved = to_bytes(world.snapshot());
  run(2);
  for (const ModEngine* engine : engines()) {
    Host later(engine);
    later.world.declare<Ping>();
    expect_error([&] { load_bytes(later.world, saved); }, "rust.");
    later.join("rust1").declare(later.world);
    load_bytes(later.world, saved);
    ThreadPool pool(3);
    later.schedule.run(later.world, pool);
    later.run();
    EXPECT_EQ(hash(later.world.snapshot()), hash(world.snapshot()));
  }
}

TEST_P(Modded, ReloadKeepsTheData) {
  join("rust1");
  run(3);
  mod->reload(guest("rust1"), world, schedule);
  run();
  EXPECT_EQ(tally(world, "turns"), 4);
  mod->reload(guest("rust2"), world, schedule);
  run();
  EXPECT_EQ(world.component(box, "rust.Rust")["age"].as_unsigned(), 4U);
  EXPECT_EQ(world.get<Velocity>(box).x, 100 - 3 - 2);
  EXPECT_EQ(tally(world, "turns"), 1) << "other code starts with fresh statics";
}

TEST_P(Modded, ReloadConvertsAChangedLayout) {
  join("rust1");
  run(3);
  const Snapshot old = world.snapshot();
  EXPECT_EQ(mod->reload(guest("rust3"), world, schedule).unknown,
            std::vector<std::string>{"rust.Rust.pattern"});
  run();
  EXPECT_EQ(world.component(box, "rust.Rust").text(), "{depth: 0.5, age: 3}");
  const std::uint64_t converted = hash(world.snapshot());

  world.restore(old);
  run();
  EXPECT_TRUE(contains(mod->fault(world), "rust.Rust as another version has it"));
  world.restore(old);
  mod->declare(world);
  run();
  EXPECT_EQ(hash(world.snapshot()), converted);
}

TEST_P(Modded, AConversionKeepsTheHostsUnlistedFieldsAndLeavesForksAlone) {
  join("rust1");
  run(3);
  world.get<Crate>(box).unlisted = 42;
  World fork(world.snapshot());
  mod->reload(guest("rust3"), world, schedule);
  EXPECT_EQ(world.get<Crate>(box).unlisted, 42);
  load_bytes(fork, to_bytes(fork.snapshot()));
  EXPECT_TRUE(contains(fork.describe(box), "pattern"));
}

TEST_P(Modded, AnotherModObjectWithAnotherLayoutWaitsForDeclare) {
  join("rust1");
  run(3);
  mod->leave(schedule);
  join("rust3");
  run();
  EXPECT_TRUE(contains(mod->fault(world), "call Mod::declare"));
  mod->declare(world);
  mod->enable(world);
  run();
  EXPECT_EQ(world.component(box, "rust.Rust").text(), "{depth: 0.5, age: 3}");
}

TEST_P(Modded, AReloadChangesOnlyAScheduleThatItIsIn) {
  join("rust1");
  DynamicSchedule other = schedule;
  mod->leave(schedule);
  mod->reload(guest("rust2"), world, schedule);
  EXPECT_FALSE(mod->leave(schedule));
  mod->join(other);
  for (int tick = 0; tick < 2; ++tick) other.run(world);
  EXPECT_EQ(world.get<Velocity>(box).x, 98);
  EXPECT_TRUE(mod->leave(other));
}

TEST_P(Modded, AfterAFailedReloadTheOldVersionGoesOn) {
  join("rust1");
  run(2);
  const std::byte junk[] = {std::byte{1}};
  expect_error(ErrorKind::corrupt, [&] { mod->reload(junk, world, schedule); }, "WebAssembly");
  expect_error([&] { mod->reload(guest("vandal"), world, schedule); }, "named vandal");
  struct Unsaveable {
    int number = 0;
  };
  world.spawn(Unsaveable{});
  expect_error([&] { mod->reload(guest("rust3"), world, schedule); }, "reload", "Unsaveable");
  run();
  EXPECT_EQ(world.get<Velocity>(box).x, 98);
  EXPECT_EQ(world.component(box, "rust.Rust")["age"].as_unsigned(), 2U);
}

TEST_P(Modded, TheHostRefusesWhatItDidNotGrant) {
  expect_error(
      ErrorKind::misuse,
      [&] { Mod(guest("vandal"), ModGrants().read<Order, Position, Velocity>(), options); },
      "vandal.wasm", "to spawn, to write Position, to write Crate, to write Score, to emit Ping");
  expect_error(ErrorKind::file, [&] { Mod(guest("absent"), grants, options); }, "absent.wasm");
}

INSTANTIATE_TEST_SUITE_P(Engines, Modded, testing::ValuesIn(engines()), [](const auto& engine) {
  return engine.index == 0 ? "interpreter" : "v8";
});

}  // namespace
}  // namespace weft::test::modded
