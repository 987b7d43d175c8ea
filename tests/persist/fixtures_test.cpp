// Files of every format that has been released. They are never written again: a new format gets a
// folder of its own.
#include <gtest/gtest.h>

#include <filesystem>

#include "support/game.hpp"
#include "weft/persist/image.hpp"

namespace weft::test::game {
namespace {

constexpr std::uint64_t saved_hash = 0x0c542cb43b125b5d;
constexpr std::uint64_t hash_after_delta = 0xf474f45aa0930dd2;
constexpr std::uint64_t hash_after_replay = 0xc13187ccacdd4a7a;

class Fixture : public testing::TestWithParam<std::uint32_t> {
 protected:
  static std::vector<std::byte> bytes_of(const char* name) {
    const std::filesystem::path folder = std::string("format-").append(std::to_string(GetParam()));
    return detail::read_file(WEFT_FIXTURES / folder / name, 1U << 20U);
  }

  static std::string text_of(const char* name) {
    const std::vector<std::byte> bytes = bytes_of(name);
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
  }

  void expect_saved_world() {
    world.validate();
    EXPECT_EQ(observe(world.snapshot()), text_of("world.txt"));
    EXPECT_EQ(hash(world.snapshot()), saved_hash);
  }

  World world = knowing_world();
};

INSTANTIATE_TEST_SUITE_P(Format, Fixture, testing::Range(1U, detail::save_format + 1));

TEST_P(Fixture, TheSaveLoadsAndItsDeltaApplies) {
  EXPECT_TRUE(load_bytes(world, bytes_of("world.weft")).unknown.empty());
  expect_saved_world();
  apply(world, bytes_of("later.delta"));
  EXPECT_EQ(hash(world.snapshot()), hash_after_delta);
}

TEST_P(Fixture, TheJsonLoads) {
  EXPECT_TRUE(load_json(world, text_of("world.json")).unknown.empty());
  expect_saved_world();
}

TEST_P(Fixture, TheReplayPlays) {
  const Replay replay(bytes_of("game.replay"));
  replay.start(world);
  expect_saved_world();
  while (replay.step(world, Rules())) {
  }
  EXPECT_EQ(hash(world.snapshot()), hash_after_replay);
}

}  // namespace
}  // namespace weft::test::game
