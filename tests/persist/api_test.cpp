// Promises that span several layers, and unusual spellings that must compile.
#include <gtest/gtest.h>

#include <csignal>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <thread>
#include <tuple>
#include <vector>
#include <weft/persist.hpp>
#include <weft/weft.hpp>

#include "support/expect_error.hpp"

namespace weft::test::api {

struct Count {
  int value = 0;
};
WEFT_REFLECT(Count, value);
struct Other {
  int value = 0;
};
WEFT_REFLECT(Other, value);
struct Rooted {};
WEFT_REFLECT(::weft::test::api::Rooted);

struct Device {
  int value = 0;
};
struct Poll {
  int runs = 0;
  void start() { ++runs; }
};
struct NamedFirst {
  int value = 0;
};

}  // namespace weft::test::api

template <>
struct weft::Traits<weft::test::api::Device> {
  static constexpr auto storage = Storage::unversioned;
};
template <>
struct weft::Traits<weft::test::api::Poll> {
  static constexpr auto storage = Storage::unversioned;
};
template <>
struct weft::Traits<weft::test::api::NamedFirst> {
  static constexpr auto name = "named.first";
};

namespace weft::test::api {

WEFT_REFLECT(NamedFirst, value);

namespace {

struct BadMove {
  bool armed = false;
  BadMove() = default;
  BadMove(const BadMove&) = default;
  BadMove(BadMove&& other) noexcept(false) {
    if (other.armed) throw std::runtime_error("move");
  }
};
struct BadEnd {
  bool armed = false;
  ~BadEnd() noexcept(false) {
    if (armed) throw std::runtime_error("end");
  }
};

TEST(ApiDeathTest, AMoveOrDestructorThatThrowsTerminates) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  World world;
  const Entity moved = world.spawn(BadMove{});
  const Entity ended = world.spawn(BadEnd{});
  EXPECT_EXIT((world.get<BadMove>(moved).armed = true, world.add<Count>(moved)),
              testing::KilledBySignal(SIGABRT), "");
  EXPECT_EXIT((world.get<BadEnd>(ended).armed = true, world.destroy(ended)),
              testing::KilledBySignal(SIGABRT), "");
}

TEST(Api, UnversionedDataIsOutsideTheHashAndAsStateIsNotRolledBack) {
  World world;
  const Entity entity = world.spawn(Count{});
  const Schedule<Poll> schedule;
  schedule.run(world);
  const Snapshot before = world.snapshot();
  world.add(entity, Device{1});
  world.set_resource(Device{2});
  world.resource<Poll>().runs = 5;
  EXPECT_EQ(hash(world.snapshot()), hash(before));
  schedule.run(world);
  world.restore(before);
  EXPECT_EQ(world.resource<Poll>().runs, 6);
  EXPECT_EQ(World(before).find_resource<Poll>(), nullptr);
}

TEST(Api, ANameInTraitsMayPrecedeTheReflection) {
  World world;
  world.spawn(NamedFirst{});
  EXPECT_NE(to_json(world.snapshot()).find("\"named.first\""), std::string::npos);
}

TEST(Api, AHookRefusesLoadCompactAndATick) {
  World world;
  const std::vector<std::byte> bytes = to_bytes(world.snapshot());
  int calls = 0;
  world.on_match([&](const Count&) {
    ++calls;
    expect_error([&] { load_bytes(world, bytes); }, "hook");
    expect_error([&] { world.compact(); }, "hook");
    expect_error([&] { Schedule<Poll>().run(world); }, "hook");
  });
  world.spawn(Count{});
  EXPECT_EQ(calls, 1);
}

struct Reload {
  void start(World& world, Res<const std::string> text) const { load_json(world, *text); }
};

TEST(Api, ATickRefusesALoad) {
  World world;
  world.set_resource(to_json(world.snapshot()));
  expect_error([&] { Schedule<Reload>().run(world); }, "load", "tick");
}

void bump(Count& count) noexcept { ++count.value; }
struct Bump {
  void operator()(Count& count) const& noexcept { ++count.value; }
};

TEST(Api, APassOrAHookTakesAnyFunctionWithOneSignature) {
  World world;
  const Entity entity = world.spawn(Count{});
  ThreadPool pool(2);
  const Bump constant;
  world.each(bump);
  world.each(&bump);
  world.each(constant);
  world.each(std::function<void(Count&)>(bump));
  world.each([step = 0](Count& count) mutable noexcept { count.value += ++step; });
  world.each([](Count& count) { return ++count.value; });
  world.query<Count&>().each(pool, bump);
  world.on_match(bump, {.existing = true});
  EXPECT_EQ(world.get<Count>(entity).value, 8);
}

struct Static final {
  static bool enabled() noexcept { return true; }
  static void each(Count& count) noexcept { ++count.value; }
};
struct Qualified {
  void each(Count& count) const& noexcept { ++count.value; }
};
struct Inherited : Qualified {};
struct ByReference {
  int rows = 0;
  int each(const Entity& /*entity*/, const With<Count>& /*filter*/, Random& /*random*/) const {
    return 1;
  }
  static int reduce(const int& a, const int& b) { return a + b; }
  void finish(const int& total, const Out<Other>& out, Tick& /*tick*/) { out.emit({rows = total}); }
};

TEST(Api, MembersMayBeStaticQualifiedOrInheritedAndTakeReferences) {
  World world;
  const Entity entity = world.spawn(Count{});
  Schedule<Static, Qualified, Inherited, ParallelFn<&bump>, ByReference, Module<>>().run(world);
  EXPECT_EQ(world.get<Count>(entity).value, 4);
  EXPECT_EQ(world.last_events<Other>()[0].value, 1);
}

TEST(Api, ABundleMayBeConstEmptyOrOfReferences) {
  World world;
  const Count count{3};
  const auto bundle = std::make_tuple(count, Other{});
  world.spawn(bundle);
  world.spawn(std::tie(count), std::tuple<>());
  world.spawn_many(2, [&](std::size_t) -> const Count& { return count; });
  int sum = 0;
  world.each([&](const Count& one) { sum += one.value; });
  EXPECT_EQ(sum, 12);
}

TEST(Api, ASavedNameHasNoLeadingColons) {
  EXPECT_EQ(type_of<Rooted>().name, "weft::test::api::Rooted");
}

TEST(Api, WhatAWorldAcceptsItsTransactionsAndCommandsDo) {
  SharedWorld shared;
  auto tx = shared.begin<FullAccess>();
  tx.declare<Other>();
  const Entity child =
      spawn_scene(tx.world(), R"({"entities": [{"components": {"Other": {}}}]})")[0];
  tx.set_parent(child, tx.spawn());
  tx.each([](Entity entity, Commands& commands) { commands.set_parent(entity, {}); });
  EXPECT_FALSE(tx.parent(child));
  tx.query<Other&>().each_page([](std::span<Other>& page) { page[0].value = 4; });
  tx.emit(tx.get<Other>(child));
  Schedule<Static>().run(tx.world());
  EXPECT_EQ(tx.last_events<const Other>()[0].value, 4);
  EXPECT_EQ(std::hash<Ref<Other>>()(Ref<Other>(child)), std::hash<Entity>()(child));
}

struct Unlisted;
struct First {
  using After = Systems<Unlisted>;
  using Before = Systems<Unlisted>;
  void each(Count& count) const { ++count.value; }
};

TEST(Api, AfterAndBeforeIgnoreASystemThatIsNeverDefined) {
  World world;
  const Entity entity = world.spawn(Count{});
  Schedule<First>().run(world);
  EXPECT_EQ(world.get<Count>(entity).value, 1);
}

TEST(Api, WriteOnWhatIsReadRulesOutWriteSkew) {
  for (int round = 0; round < 50; ++round) {
    World world;
    const Entity entity = world.spawn(Count{1}, Other{1});
    SharedWorld shared(std::move(world));
    const auto withdraw = [&]<class Mine>(Mine none) {
      auto tx = shared.begin<Write<Count, Other>>();
      const int both = tx.get<const Count>(entity).value + tx.get<const Other>(entity).value;
      std::this_thread::yield();
      if (both == 2) tx.set(entity, none);
    };
    std::thread rival(withdraw, Count{});
    withdraw(Other{});
    rival.join();
    const Snapshot last = shared.snapshot();
    EXPECT_EQ(last.get<Count>(entity).value + last.get<Other>(entity).value, 1);
  }
}

}  // namespace
}  // namespace weft::test::api
