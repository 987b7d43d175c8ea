#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <utility>
#include <weft/weft.hpp>

#include "support/counting_resource.hpp"
#include "support/layouts.hpp"

namespace weft::test {
namespace {

template <std::size_t>
struct Numbered {
  std::size_t value = 0;
};

TEST(Memory, ManyTinyTablesStayTiny) {
  World world;
  const auto add_by_bits = [&]<std::size_t... Bits>(Entity entity, std::size_t mask,
                                                    std::index_sequence<Bits...>) {
    (static_cast<void>((mask >> Bits) % 2 == 1 && world.add(entity, Numbered<Bits>{mask})), ...);
  };
  for (std::size_t mask = 0; mask < 1024; ++mask) {
    add_by_bits(world.spawn(), mask, std::make_index_sequence<10>());
  }
  world.validate();
  EXPECT_GE(world.stats().tables, 1024U);
  EXPECT_LT(world.stats().bytes_used, 1024U * 8192U);
  EXPECT_EQ((world.count<Numbered<0>, Numbered<9>, Without<Numbered<4>>>()), 128U);
}

TEST(Memory, CompactGivesItBackAndCachedQueriesStayRight) {
  using Health = HealthIn<Storage::table>;
  using Armor = ArmorIn<Storage::sparse>;
  CountingResource memory;
  World world({.memory = &memory});
  auto query = world.query<const Health&>();
  world.spawn_many(150'000, [](std::size_t) {
    return std::tuple(Health{1}, Armor{2}, std::array<double, 16>{});
  });
  const Entity survivor = world.spawn(Health{3});
  EXPECT_EQ(query.count(), 150'001U);
  const std::size_t peak = memory.live_bytes();
  const Stats full = world.stats();
  EXPECT_EQ(full.entities, 150'001U);
  EXPECT_GE(full.bytes_used, 150'000 * sizeof(std::array<double, 16>));
  EXPECT_GE(full.bytes_reserved, full.bytes_used);

  EXPECT_EQ(world.destroy_all<Armor>(), 150'000U);
  world.compact();
  world.validate();
  // The entity index stays: it remembers the generation of every slot.
  EXPECT_LT(memory.live_bytes(), peak / 5);
  EXPECT_LT(world.stats().bytes_reserved, full.bytes_reserved / 5);
  EXPECT_EQ(&std::get<0>(query.single()), world.find<const Health>(survivor));
  world.spawn(Health{4}, std::array<double, 16>{});
  EXPECT_EQ(query.count(), 2U);
}

TEST(Memory, ASnapshotSharesPagesAndAWriteCopiesFewOfThem) {
  const Census census;
  World world;
  const Entities entities = spawn_each(
      world, 5 * many, [](int number) { return std::tuple(Tracked(number), SparseTracked(0)); });
  const std::int64_t copies_before = census.copies();
  const Snapshot snapshot = world.snapshot();
  World fork(snapshot);
  fork.restore(snapshot);
  EXPECT_EQ((visited<const Tracked&, const SparseTracked*>(world)), entities);
  EXPECT_EQ(world.get<const Tracked>(entities[7]).value(), 7);
  EXPECT_EQ(census.copies(), copies_before) << "reading copies nothing";

  world.get<Tracked>(entities[0]).set(-5);
  world.get<Tracked>(entities[1]).set(-5);
  EXPECT_LE(census.copies(), copies_before + 4096);
  const std::int64_t copies_between = census.copies();
  world.get<SparseTracked>(entities[0]).set(-5);
  world.get<SparseTracked>(entities[1]).set(-5);
  EXPECT_LE(census.copies(), copies_between + 1024);
}

TEST(Memory, ARollbackLoopSettles) {
  CountingResource memory;
  World world({.memory = &memory});
  const auto make = [](std::size_t) { return std::tuple(1, ArmorIn<Storage::sparse>{}); };
  world.spawn_many(many, make);
  std::size_t settled = 0;
  for (int frame = 0; frame < 12; ++frame) {
    const Snapshot snapshot = world.snapshot();
    world.each([](int& number, ArmorIn<Storage::sparse>& armor) { armor.value = ++number; });
    world.spawn_many(10, make);
    world.restore(snapshot);
    settled = frame < 4 ? memory.allocations() : settled;
  }
  EXPECT_EQ(memory.allocations(), settled);
}

}  // namespace
}  // namespace weft::test
