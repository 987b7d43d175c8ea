#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <future>
#include <stdexcept>

#include "support/expect_error.hpp"
#include "support/game.hpp"

namespace weft::test::game {
namespace {

namespace fs = std::filesystem;

class Files : public testing::Test {
 protected:
  Files() {
    fs::create_directories(folder);
    Random random(1);
    large.spawn_many(50'000, [&](std::size_t) { return Position{random.uniform(0.0F, 1.0F), 0}; });
    save(small.snapshot(), path);
  }
  ~Files() override { fs::remove_all(folder); }

  [[nodiscard]] static std::uint64_t hash_at(const fs::path& file) {
    World world = knowing_world();
    load(world, file);
    return hash(world.snapshot());
  }

  void expect_only_the_old_file() const {
    EXPECT_EQ(hash_at(path), hash(small.snapshot()));
    EXPECT_EQ(std::distance(fs::directory_iterator(folder), fs::directory_iterator()), 1);
  }

  fs::path folder = fs::path(testing::TempDir()) / std::to_string(getpid()).append("-weft");
  fs::path path = folder / u8"partie sauvée 船.weft";
  World small = played_world(1, 60);
  World large;
};

TEST_F(Files, ASaveReplacesTheOldFileAndKeepsItsPermissionsAndLinks) {
  expect_only_the_old_file();
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(path.filename(), folder / "latest");
  save(large.snapshot(), folder / "latest");
  EXPECT_EQ(hash_at(path), hash(large.snapshot()));
  EXPECT_TRUE(fs::is_symlink(folder / "latest"));
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(Files, TheOldFileIsWholeAtEveryMomentOfASave) {
  int moments = 0;
  save(large.snapshot(), path, {.progress = [&](std::uint64_t done, std::uint64_t total) {
         EXPECT_LE(done, total);
         EXPECT_EQ(hash_at(path), hash(small.snapshot()));
         ++moments;
       }});
  EXPECT_EQ(moments, 4);
}

TEST_F(Files, AnAbandonedSaveLeavesNoTrace) {
  const auto cancel = [](std::uint64_t, std::uint64_t) { throw std::range_error("cancelled"); };
  EXPECT_THROW(save(large.snapshot(), path, {.progress = cancel}), std::range_error);
  expect_only_the_old_file();
}

TEST_F(Files, AFullDiskLeavesTheOldFile) {
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  // The second lets all but the last few bytes through.
  for (const rlim_t room :
       {rlim_t{10'000}, rlim_t{to_bytes(large.snapshot(), {.compression = 1}).size() - 1}}) {
    const rlimit tight{room, usual.rlim_max};
    setrlimit(RLIMIT_FSIZE, &tight);
    expect_error(ErrorKind::file, [&] { save(large.snapshot(), path); }, "cannot write", "船");
    setrlimit(RLIMIT_FSIZE, &usual);
    expect_only_the_old_file();
  }
  std::signal(SIGXFSZ, handler);
}

TEST_F(Files, ASaveRunsOnAnotherThreadWhileTheWorldGoesOn) {
  large.spawn_many(20'000, [](std::size_t) { return std::tuple(Position{}, Velocity{1, 1}); });
  const std::uint64_t expected = hash(large.snapshot());
  std::future<void> saving =
      std::async(std::launch::async, [&, snapshot = large.snapshot()] { save(snapshot, path); });
  for (int tick = 0; tick < 20; ++tick) {
    Rules().run(large);
    large.spawn(Health{}, Burning{2}, Name{"new"});
  }
  saving.get();
  EXPECT_EQ(hash_at(path), expected);
}

TEST_F(Files, WhatCannotBeReadOrWrittenIsNamed) {
  expect_error(ErrorKind::file, [&] { load(small, folder / "none"); }, "none", "No such file");
  expect_error(ErrorKind::file, [&] { load(small, folder); }, "directory");
  expect_error(ErrorKind::file, [&] { save(small.snapshot(), folder); }, "directory");
  expect_error(ErrorKind::file, [&] { save(small.snapshot(), folder / "a" / "b"); }, "a/b");
  expect_error(ErrorKind::limit, [&] { load(small, path, {.max_bytes = 10}); }, "max_bytes");
  expect_error([&] { save(small.snapshot(), path, {.compression = 20}); }, "0 to 19");
  expect_only_the_old_file();
}

}  // namespace
}  // namespace weft::test::game
