// Runs that are too large for the cache take another path than small ones.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <stdexcept>
#include <tuple>
#include <vector>
#include <weft/weft.hpp>

#include "weft/base/stream.hpp"

namespace weft::test {
namespace {

struct Odd {
  std::array<std::uint8_t, 3> bytes{};
  bool operator==(const Odd&) const = default;
};
struct alignas(64) Broad {
  std::size_t number = 0;
  bool operator==(const Broad&) const = default;
};
struct Marked {};

constexpr std::size_t large_run = 110'003;

auto row_at(std::size_t i) {
  const auto byte = [i](unsigned shift) { return static_cast<std::uint8_t>(i >> shift); };
  return std::tuple(Odd{{byte(0), byte(8), byte(16)}}, Marked{}, Broad{i});
}

template <class Source>
auto rows_of(const Source& source) {
  std::vector<std::tuple<Entity, Odd, std::size_t>> rows;
  source.each([&](Entity entity, const Odd& odd, const Broad& broad, With<Marked>) {
    rows.emplace_back(entity, odd, broad.number);
  });
  return rows;
}

/// Its next row and its next new slot are in the middle of cache lines, and some slots are free.
World used_world() {
  World world;
  std::vector<Entity> entities;
  entities.reserve(1001);
  for (std::size_t i = 0; i < 1001; ++i) entities.push_back(world.spawn(row_at(i)));
  for (std::size_t i = 0; i < entities.size(); i += 3) world.destroy(entities[i]);
  world.spawn(Marked{});
  return world;
}

TEST(SpawnMany, ALargeRunGivesWhatSingleSpawnsDo) {
  World bulk = used_world();
  World singly = used_world();
  const Snapshot before = bulk.snapshot();
  bulk.spawn_many(large_run, row_at);
  EXPECT_TRUE(rows_of(before) == rows_of(singly));
  for (std::size_t i = 0; i < large_run; ++i) singly.spawn(row_at(i));
  bulk.validate();
  EXPECT_EQ(bulk.count<Broad>(), before.count<Broad>() + large_run);
  EXPECT_TRUE(rows_of(bulk) == rows_of(singly));
  EXPECT_EQ(bulk.spawn(), singly.spawn());
}

TEST(SpawnMany, ALargeRunThatThrowsIsTakenBack) {
  World world = used_world();
  World untouched = used_world();
  const auto failing = [](std::size_t i) {
    if (i == large_run - 100) throw std::runtime_error("late");
    return row_at(i);
  };
  EXPECT_THROW(world.spawn_many(large_run, failing), std::runtime_error);
  world.validate();
  EXPECT_TRUE(rows_of(world) == rows_of(untouched));
  EXPECT_EQ(world.spawn(), untouched.spawn());
}

TEST(SpawnMany, ALargeRunOfTagsHasNoColumns) {
  World world;
  world.spawn_many(600'000, [](std::size_t) { return Marked{}; });
  world.validate();
  EXPECT_EQ(world.count<Marked>(), 600'000U);
}

TEST(Stream, WritesExactlyItsRangeAtAnyAlignment) {
  std::array<std::uint8_t, 200> source{};
  std::iota(source.begin(), source.end(), std::uint8_t{1});
  for (std::size_t offset = 0; offset <= 64; ++offset) {
    for (std::size_t size = 0; size <= source.size(); ++size) {
      alignas(64) std::array<std::uint8_t, 320> streamed{};
      auto copied = streamed;
      detail::stream_bytes(&streamed[offset], source.data(), size);
      std::copy_n(source.begin(), size, &copied[offset]);
      ASSERT_EQ(streamed, copied) << offset << ' ' << size;
    }
  }
  for (std::size_t offset = 0; offset <= 8; ++offset) {
    for (std::size_t count = 0; count <= 25; ++count) {
      alignas(64) std::array<std::uint64_t, 40> streamed{};
      auto counted = streamed;
      detail::stream_series(&streamed[offset], 7, std::uint64_t{1} << 32, count);
      for (std::uint64_t i = 0; i < count; ++i) counted[offset + i] = 7 + (i << 32);
      ASSERT_EQ(streamed, counted) << offset << ' ' << count;
    }
  }
  detail::finish_streams();
}

}  // namespace
}  // namespace weft::test
