#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <filesystem>
#include <thread>

#include "support/game.hpp"

namespace weft::test::game {
namespace {

namespace fs = std::filesystem;

/// It takes several frames, and so several writes.
Snapshot large_world(std::uint64_t seed) {
  World world;
  Random random(seed);
  world.spawn_many(30'000, [&](std::size_t) { return Position{random.uniform(0.0F, 1.0F), 0}; });
  return world.snapshot();
}

/// Saves each world in turn, for ever, in another process. Returns once a save is under way.
pid_t start_saving(std::span<const Snapshot> worlds, const fs::path& path, int compression) {
  int ends[2];
  if (pipe(ends) != 0) return -1;
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    const auto tell = [&](std::uint64_t, std::uint64_t) { close(std::exchange(ends[1], -1)); };
    for (std::size_t turn = 0;; ++turn) {
      save(worlds[turn % worlds.size()], path, {.compression = compression, .progress = tell});
    }
  }
  close(ends[1]);
  char nothing = 0;
  EXPECT_EQ(read(ends[0], &nothing, 1), 0);
  close(ends[0]);
  return child;
}

TEST(Kill, InTheMiddleOfASaveLeavesAWholeFile) {
  const fs::path folder = fs::path(testing::TempDir()) / std::to_string(getpid()).append("-weft");
  const fs::path path = folder / "game.weft";
  fs::create_directories(folder);
  const Snapshot worlds[] = {large_world(1), large_world(2)};
  const std::uint64_t hashes[] = {hash(worlds[0]), hash(worlds[1])};

  Random random(first_seed());
  int interrupted = 0;
  int replaced = 0;
  const std::uint64_t kills = 200 * effort();
  for (std::uint64_t turn = 0; turn < kills; ++turn) {
    const int compression = random.below(2);
    const auto start = std::chrono::steady_clock::now();
    save(worlds[1], path, {.compression = compression});
    const auto one_save = std::chrono::steady_clock::now() - start;

    const pid_t child = start_saving(worlds, path, compression);
    ASSERT_GT(child, 0);
    std::this_thread::sleep_for(one_save * random.uniform(0, 3));
    kill(child, SIGKILL);
    int status = 0;
    ASSERT_EQ(waitpid(child, &status, 0), child);
    ASSERT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);

    World world = knowing_world();
    ASSERT_NO_THROW(load(world, path)) << turn;
    const std::uint64_t found = hash(world.snapshot());
    ASSERT_TRUE(found == hashes[0] || found == hashes[1]) << turn;
    replaced += found == hashes[0] ? 1 : 0;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      if (entry.path() != path && fs::remove(entry.path())) ++interrupted;
    }
  }
  fs::remove_all(folder);
  RecordProperty("interrupted", interrupted);
  RecordProperty("replaced", replaced);
  EXPECT_GT(interrupted, 0) << "no kill came while a file was being written";
  EXPECT_GT(replaced, 0) << "no save got to its end";
}

}  // namespace
}  // namespace weft::test::game
