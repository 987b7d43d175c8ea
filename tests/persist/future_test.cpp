// A copy that was made in any way must look like the original, and go on doing so.
#include <gtest/gtest.h>

#include <functional>
#include <set>
#include <tuple>

#include "support/game.hpp"

namespace weft::test::game {
namespace {

testing::AssertionResult are_alike(const World& a, const World& b) {
  b.validate();
  const std::optional<Difference> difference = first_difference(a.snapshot(), b.snapshot());
  if (difference) return testing::AssertionFailure() << difference->text();
  if (observe(a.snapshot()) != observe(b.snapshot())) {
    return testing::AssertionFailure() << "the hashes agree, but not this:\n"
                                       << observe(a.snapshot()) << "\nand this:\n"
                                       << observe(b.snapshot());
  }
  return testing::AssertionSuccess();
}

/// Plays on two worlds, and now and then renews the second from the first.
void expect_same_future(const std::function<void(const World&, World&)>& renew) {
  for (std::uint64_t seed = first_seed(); seed < first_seed() + 4 * effort(); ++seed) {
    World original({.seed = seed});
    World copy = knowing_world({.seed = seed});
    Random random(seed);
    for (int step = 0; step < 300; ++step) {
      const bool renewed = random.below(12) == 0;
      if (renewed) renew(original, copy);
      if (random.below(40) == 0) (step % 2 == 0 ? original : copy).compact();
      if (renewed || step % 8 == 0) {
        ASSERT_TRUE(are_alike(original, copy)) << "seed " << seed << ", step " << step;
      }
      const std::uint64_t number = random.u64();
      play(original, number);
      play(copy, number);
    }
  }
}

TEST(Future, IsTheSameAfterALoadIntoANewWorld) {
  expect_same_future([](const World& original, World& copy) {
    copy = knowing_world();
    const std::vector<std::byte> bytes = to_bytes(original.snapshot());
    EXPECT_TRUE(load_bytes(copy, bytes).unknown.empty());
    EXPECT_EQ(to_bytes(copy.snapshot()), bytes);
  });
}

TEST(Future, IsTheSameAfterALoadOverAnotherGame) {
  expect_same_future([](const World& original, World& copy) {
    for (std::uint64_t step = 0; step < 20; ++step) play(copy, step + original.size() * 20);
    load_bytes(copy, to_bytes(original.snapshot(), {.compression = 3}));
  });
}

TEST(Future, IsTheSameAfterALoadOfJson) {
  expect_same_future([](const World& original, World& copy) {
    copy = knowing_world();
    const std::string text = to_json(original.snapshot());
    EXPECT_TRUE(load_json(copy, text).unknown.empty());
    EXPECT_EQ(to_json(copy.snapshot()), text);
  });
}

TEST(Future, IsTheSameAfterADeltaFromAnyEarlierOrLaterOrUnrelatedWorld) {
  expect_same_future([](const World& original, World& copy) {
    const std::uint64_t number = hash(original.snapshot());
    World other = number % 4 == 0 ? played_world(number % 7, 60) : World(original.snapshot());
    for (std::uint64_t step = 0; step < number / 4 % 24; ++step) play(other, number + step);
    copy = knowing_world();
    load_bytes(copy, to_bytes(original.snapshot()));
    apply(copy, delta(original.snapshot(), other.snapshot()));
    ASSERT_TRUE(are_alike(other, copy));
    apply(copy, delta(other.snapshot(), original.snapshot()));
  });
}

TEST(Future, AReplicaFollowsByDeltasAlone) {
  for (std::uint64_t seed = first_seed(); seed < first_seed() + 4 * effort(); ++seed) {
    World original({.seed = seed});
    if (seed % 2 == 0) {
      original.spawn_many(4090, [](std::size_t i) {
        return std::tuple(Position{static_cast<float>(i)}, Velocity{}, Marked{});
      });
    }
    World replica = knowing_world();
    Snapshot sent = replica.snapshot();
    for (std::uint64_t step = 0; step < (seed % 2 == 0 ? 100 : 300); ++step) {
      play(original, seed * 1000 + step);
      const Snapshot now = original.snapshot();
      apply(replica, delta(std::exchange(sent, now), now));
      replica.validate();
      ASSERT_EQ(hash(replica.snapshot()), hash(now))
          << "seed " << seed << ", step " << step << ": "
          << first_difference(now, replica.snapshot())->text();
    }
    EXPECT_TRUE(are_alike(original, replica));
  }
}

TEST(Future, WorldsThatLookDifferentHaveDifferentHashes) {
  World world;
  std::set<std::string> sights;
  std::set<std::pair<std::uint64_t, std::string>> pairs;
  std::set<std::uint64_t> hashes;
  for (std::uint64_t step = 0; step < 300; ++step) {
    play(world, step);
    const Snapshot now = world.snapshot();
    hashes.insert(hash(now));
    sights.insert(observe(now));
    pairs.emplace(hash(now), observe(now));
  }
  EXPECT_GT(sights.size(), 150U);
  EXPECT_EQ(pairs.size(), hashes.size());
}

}  // namespace
}  // namespace weft::test::game
