// Hashes, differences, deltas and replays.
#include <gtest/gtest.h>

#include <bit>
#include <cstring>
#include <limits>
#include <tuple>

#include "persist/wide/bodies.hpp"
#include "support/expect_error.hpp"
#include "support/game.hpp"

namespace weft::test::game {
namespace {

template <class... Values>
std::uint64_t hash_with(const Values&... values) {
  World world;
  world.spawn(values...);
  return hash(world.snapshot());
}

TEST(Hash, IsBlindToPadding) {
  World world;
  auto& health = world.get<Health>(world.spawn(Health{true, 5}));
  std::memset(reinterpret_cast<char*>(&health) + 1, 0xab, offsetof(Health, hp) - 1);
  EXPECT_EQ(hash(world.snapshot()), hash_with(Health{true, 5}));
  EXPECT_NE(hash(world.snapshot()), hash_with(Health{true, 6}));
}

TEST(Hash, TakesAllNansAsAlikeThoughASaveKeepsTheirBits) {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const auto other = std::bit_cast<float>(0xffc01234U);
  EXPECT_EQ(hash_with(Position{1, nan}, Velocity{nan, 1}, Weather{double{nan}}),
            hash_with(Position{1, other}, Velocity{other, 1}, Weather{double{other}}));
  EXPECT_NE(hash_with(Position{0.0F, 0}), hash_with(Position{-0.0F, 0}));
  EXPECT_NE(hash_with(Position{nan}), hash_with(Position{std::numeric_limits<float>::infinity()}));
  EXPECT_NE(hash_with(Team{-1}), hash_with(Team{0x7fc00000}));

  World world;
  const Entity entity = world.spawn(Position{other, 0});
  load_bytes(world, to_bytes(world.snapshot()));
  EXPECT_EQ(std::bit_cast<std::uint32_t>(world.get<Position>(entity).x), 0xffc01234U);
}

TEST(Hash, IsTheSameAtAnyVectorWidth) {
  std::vector<std::uint64_t> words(5000);
  Random random(1);
  for (std::uint64_t& word : words) word = random.u64();
  for (const std::size_t size : {0U, 17U, 241U, 40'000U}) {
    EXPECT_EQ(detail::byte_kernels().checksum(words.data(), size, 7),
              detail::own_kernels.checksum(words.data(), size, 7));
  }
}

TEST(Difference, NamesTheFirstEntityComponentAndField) {
  World world;
  const Entity first = world.spawn(Position{}, Diary{{"a", "b"}, {}, {}});
  const Entity second = world.spawn(Position{});
  world.set_resource(Weather{});
  const Snapshot before = world.snapshot();
  EXPECT_FALSE(first_difference(before, World(before).snapshot()));

  // Each change comes earlier in the order than the last.
  const auto text = [&] { return first_difference(before, world.snapshot()).value().text(); };
  world.destroy(world.spawn(Position{}));
  EXPECT_EQ(text(), "(free slot 0): absent against 2v1");
  world.resource<Weather>().wind = 2;
  EXPECT_EQ(text(), "Weather.wind: 0 against 2");
  world.set_parent(second, first);
  EXPECT_EQ(text(), "entity 1v1: (parent): null against 0v1");
  world.get<Position>(second).y = 0.5F;
  EXPECT_EQ(text(), "entity 1v1: Position.y: 0 against 0.5");
  world.get<Diary>(first).lines[1] = "c";
  const Difference difference = first_difference(before, world.snapshot()).value();
  EXPECT_EQ(std::tie(difference.entity, difference.component, difference.field),
            std::tuple(first, "Diary", "lines[1]"));
  world.destroy(first);
  EXPECT_EQ(text(), "entity 0v1: alive against dead");
}

TEST(Delta, IsAsLargeAsWhatChanged) {
  const auto size_after = [](std::size_t count, std::size_t changed) {
    World world;
    world.spawn_many(count, [](std::size_t) { return std::tuple(Position{}, Burning{}); });
    const Snapshot before = world.snapshot();
    std::size_t row = 0;
    world.each([&](Position& p) { p.x = row++ % (count / changed) == 0 ? 1 : 0; });
    world.destroy(world.spawn(Position{}));
    return delta(before, world.snapshot()).size();
  };
  EXPECT_LT(size_after(1000, 1), 250U);
  EXPECT_LT(size_after(50'000, 1), 250U);
  EXPECT_LT(size_after(50'000, 100), 250U + 100 * 12);
}

TEST(Delta, IsRefusedByAnotherWorld) {
  World world;
  const Entity entity = world.spawn(Position{1, 1});
  const Snapshot before = world.snapshot();
  world.get<Position>(entity).x = 2;
  const std::vector<std::byte> change = delta(before, world.snapshot());
  world.get<Position>(entity).x = 3;
  expect_error(ErrorKind::misuse, [&] { apply(world, change); }, "another world", "values");
  EXPECT_EQ(world.get<Position>(entity).x, 3);
  world.spawn();
  expect_error(ErrorKind::misuse, [&] { apply(world, change); }, "another world", "tables");
  expect_error([&] { load_bytes(world, change); }, "call apply");
  expect_error([&] { apply(world, to_bytes(before)); }, "call load_bytes");
}

class Replays : public testing::Test {
 protected:
  void play_ticks(int count, int key) {
    for (int tick = 0; tick < count; ++tick) {
      if (tick % 3 == 0) world.emit(Key{key});
      recorder.run(world, Rules());
    }
  }

  void expect_to_end_alike() {
    const Replay replay(recorder.to_bytes(world));
    World copy = knowing_world();
    replay.start(copy);
    EXPECT_EQ(copy.tick_count(), start);
    while (replay.step(copy, Rules())) {
    }
    EXPECT_EQ(copy.tick_count(), world.tick_count());
    EXPECT_EQ(observe(copy.snapshot()), observe(world.snapshot()));
  }

  World world = played_world(5, 80);
  std::uint64_t start = world.tick_count();
  ReplayRecorder recorder{4};
};

TEST_F(Replays, EndWhereTheGameDid) {
  expect_to_end_alike();
  play_ticks(10, 2);
  expect_to_end_alike();
  play_ticks(7, 5);
  expect_to_end_alike();
}

TEST_F(Replays, ForgetWhatWasRewound) {
  play_ticks(5, 1);
  const Snapshot fork = world.snapshot();
  play_ticks(9, 2);
  world.restore(fork);
  play_ticks(4, 3);
  expect_to_end_alike();
}

TEST_F(Replays, SaySinceWhenAGameHasDiverged) {
  world = World();
  const Entity entity = world.spawn(Position{});
  play_ticks(20, 1);
  const Replay replay(recorder.to_bytes(world));
  replay.start(world);
  for (int tick = 0; tick < 9; ++tick) replay.step(world, Rules());
  world.get<Position>(entity).x = 1;
  expect_error(
      [&] {
        while (replay.step(world, Rules())) {
        }
      },
      "differs at tick 12", "last agreed at tick 8");
}

TEST_F(Replays, RefuseAGap) {
  play_ticks(2, 1);
  Rules().run(world);
  expect_error([&] { recorder.record(world); }, "was not recorded");
  expect_error([&] { return Replay(to_bytes(world.snapshot())); }, "not a replay");
}

}  // namespace
}  // namespace weft::test::game
