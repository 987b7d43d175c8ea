// What a save and a load do about types, hooks and failures.
#include <gtest/gtest.h>

#include <memory>
#include <new>

#include "support/counting_resource.hpp"
#include "support/expect_error.hpp"
#include "support/game.hpp"

namespace weft::test::game {

struct Secret {
  int code = 0;
};

struct Socket {
  int number = 0;
};

struct Few {};
WEFT_REFLECT(Few);

struct Partly {
  int kept = 0;
  int cache = 5;
};
WEFT_REFLECT(Partly, kept);

struct Census {
  int bodies = 0;
  void each(const Position& /*position*/) const {}
  void on_match(Entity /*entity*/) { ++bodies; }
  void on_unmatch(Entity /*entity*/) { --bodies; }
};
WEFT_REFLECT(Census, bodies);

struct Arrivals {
  int seen = 0;
  void each(Added<Health> /*new*/) { ++seen; }
};
WEFT_REFLECT(Arrivals, seen);

}  // namespace weft::test::game

template <>
struct weft::Traits<weft::test::game::Socket> {
  static constexpr auto storage = Storage::unversioned;
};
template <>
struct weft::Traits<weft::test::game::Few> {
  static constexpr std::string_view name = "game.few";
};

namespace weft::test::game {
namespace {

TEST(Load, AnUnreflectedValueIsNamedInEveryRole) {
  const std::function<void(World&)> roles[] = {
      [](World& world) { world.spawn(Secret{}); },
      [](World& world) { world.set_resource(Secret{}); },
      [](World& world) { world.emit(Secret{}); },
      [](World& world) { world.link(world.spawn(), world.spawn(), Secret{}); }};
  for (const auto& give : roles) {
    World world;
    const Snapshot empty = world.snapshot();
    give(world);
    expect_error([&] { return to_bytes(world.snapshot()); }, "Secret", "WEFT_REFLECT");
    expect_error([&] { return to_json(world.snapshot()); }, "Secret");
    expect_error([&] { return hash(world.snapshot()); }, "Secret");
    expect_error([&] { return delta(empty, world.snapshot()); }, "Secret");
  }
}

TEST(Load, AnUnreflectedTypeThatHasGoneIsNoObstacle) {
  World world;
  const Entity entity = world.spawn(Secret{}, Position{1, 2});
  world.remove<Secret>(entity);
  World copy = knowing_world();
  load_bytes(copy, to_bytes(world.snapshot()));
  EXPECT_EQ(copy.get<Position>(entity).y, 2);
  EXPECT_EQ(hash(copy.snapshot()), hash(world.snapshot()));
}

TEST(Load, UnversionedValuesAndUnlistedFieldsAreNotSaved) {
  World world;
  const Entity entity = world.spawn(Socket{3}, Partly{1, 2});
  const std::vector<std::byte> bytes = to_bytes(world.snapshot());
  load_bytes(world, bytes);
  EXPECT_EQ(world.get<Socket>(entity).number, 3);
  EXPECT_EQ(world.get<Partly>(entity).kept, 1);
  EXPECT_EQ(world.get<Partly>(entity).cache, 5);

  World other;
  other.declare<Partly, Socket>();
  load_bytes(other, bytes);
  EXPECT_FALSE(other.has<Socket>(entity));
}

TEST(Load, AnUnknownTypeIsRefusedUnlessItMayBeDropped) {
  World world;
  const Entity both = world.spawn(Position{1, 2}, Few{}, Burning{});
  const Entity one = world.spawn(Position{3, 4});
  world.link(both, one, Owes{"tea"});
  world.set_parent(both, one);
  world.set_resource(Weather{});
  const std::vector<std::byte> bytes = to_bytes(world.snapshot());

  World plain;
  plain.declare<Position>();
  expect_error(
      ErrorKind::absent, [&] { load_bytes(plain, bytes); }, "Burning, Owes, Weather, game.few",
      "declare", "drop_unknown_types");
  EXPECT_EQ(plain.size(), 0U);
  EXPECT_EQ(load_bytes(plain, bytes, {.drop_unknown_types = true}).unknown,
            (std::vector<std::string>{"Burning", "Owes", "Weather", "game.few"}));
  plain.validate();
  EXPECT_EQ(plain.get<Position>(both).x, 1);
  EXPECT_EQ(plain.get<Position>(one).x, 3);
  EXPECT_EQ(plain.parent(both), one);
}

TEST(Load, ObserversHearOfItAsOfARestore) {
  World world;
  const Entity entity = world.spawn(Position{});
  const std::vector<std::byte> bytes = to_bytes(world.snapshot());
  world.destroy(entity);
  int ordinary = 0;
  int restoring = 0;
  world.on_match([&](const Position&) { ++ordinary; });
  world.on_match([&](const Position&) { ++restoring; }, {.on_restore = true});
  Watcher watcher = world.watch<Position>();
  load_bytes(world, bytes);
  EXPECT_EQ(ordinary, 0);
  EXPECT_EQ(restoring, 1);
  EXPECT_EQ(watcher.poll().value().entity, entity);
}

TEST(Load, ADeclaredSystemsHooksRunBeforeItsNextTick) {
  World world;
  const Entity entity = world.spawn(Position{});
  Schedule<Census>().run(world);
  World copy;
  copy.declare<Position, Census>();
  load_bytes(copy, to_bytes(world.snapshot()));
  copy.destroy(entity);
  EXPECT_EQ(copy.resource<Census>().bodies, 0);
}

TEST(Load, SystemsMadeFromLambdasAreToldApart) {
  using Rise = Fn<[](Health& health, Changed<Position>) { health.hp += 1; }>;
  using Jump = Fn<[](Health& health, Changed<Position>) { health.hp += 10; }>;
  using Double = Fn<[](Health& health) { health.hp *= 2; }>;
  const Schedule<Rise, Jump, Double> schedule;
  World world;
  const Entity entity = world.spawn(Position{}, Health{false, 0});
  schedule.disable<Jump>(world);
  schedule.run(world);
  World copy = knowing_world();
  load_bytes(copy, to_bytes(world.snapshot()));
  for (World* each : {&world, &copy}) {
    schedule.enable<Jump>(*each);
    schedule.run(*each);
    EXPECT_EQ(each->get<const Health>(entity).hp, 24);
  }
  EXPECT_EQ(hash(copy.snapshot()), hash(world.snapshot()));
  const std::string text = to_json(world.snapshot());
  EXPECT_NE(text.find("weft::Fn<lambda>#399966461"), std::string::npos) << text;
}

TEST(Load, ADeltaStampsAnEntityThatTookAnothersSlot) {
  World world;
  world.spawn(Health{}, Frozen{});
  Schedule<Arrivals>().run(world);
  const Entity brief = world.spawn(Health{});
  const Snapshot before = world.snapshot();
  world.destroy(brief);
  world.spawn(Health{}, Frozen{});
  World replica(before);
  apply(replica, delta(before, world.snapshot()));
  Schedule<Arrivals>().run(replica);
  EXPECT_EQ(replica.resource<Arrivals>().seen, 2);
}

TEST(Load, ACopiedLinkKeepsDataOfATypeInLanes) {
  World world;
  const Entity source = world.spawn();
  const Entity target = world.spawn();
  world.link(source, target, Velocity{1, 2});
  const Entity copy = world.clone(source);
  load_bytes(world, to_bytes(world.snapshot()));
  EXPECT_EQ(world.find_link<Velocity>(copy, target)->y, 2);
}

TEST(Load, IsRefusedDuringAPass) {
  World world;
  world.spawn(Position{});
  const std::vector<std::byte> bytes = to_bytes(world.snapshot());
  world.each([&](const Position&) {
    expect_error(ErrorKind::misuse, [&] { load_bytes(world, bytes); }, "load");
  });
}

TEST(Load, ChangesNothingWhenMemoryRunsOut) {
  const Snapshot saved = played_world(2, 100).snapshot();
  const std::vector<std::byte> bytes = to_bytes(saved);
  std::size_t allowed = 0;
  for (bool loaded = false; !loaded; ++allowed) {
    CountingResource memory;
    World world = knowing_world({.memory = &memory});
    world.spawn(Position{}, Name{"kept"});
    const std::uint64_t before = hash(world.snapshot());
    memory.fail_after(allowed);
    try {
      load_bytes(world, bytes);
      loaded = true;
    } catch (const Error& error) {
      ASSERT_EQ(error.kind(), ErrorKind::memory) << error.what();
    }
    memory.stop_failing();
    world.validate();
    ASSERT_EQ(hash(world.snapshot()), loaded ? hash(saved) : before);
  }
  EXPECT_GT(allowed, 20U);
}

}  // namespace
}  // namespace weft::test::game
