// What a world must know before a load, and what a save's options default to.
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>
#include <weft/persist.hpp>

#include "support/expect_error.hpp"

namespace weft::test::declaring {

struct Fuel {
  int litres = 0;
};
WEFT_REFLECT(Fuel, litres);
struct Depot {
  int litres = 0;
};
WEFT_REFLECT(Depot, litres);
struct Price {
  int cents = 0;
};
WEFT_REFLECT(Price, cents);
struct Stalled {
  Entity car;
};
WEFT_REFLECT(Stalled, car);
enum class Phase : std::uint8_t { parked, driving };
WEFT_REFLECT(Phase, parked, driving);

struct Burn {
  void each(Entity car, Fuel& fuel, Out<Stalled> stalled) const {
    if (--fuel.litres == 0) stalled.emit({car});
  }
};
struct Bill {
  int cents = 0;
  void start(In<Stalled> stalled, Res<const Price> price, const Query<const Depot&>& depots) {
    cents += static_cast<int>(stalled.size() * depots.count()) * price->cents;
  }
};
WEFT_REFLECT(Bill, cents);
struct Tow {
  void each(Fuel& fuel) const { fuel.litres += 100; }
};

namespace {

using Road = When<Phase::driving, Burn, Bill>;
using Trip = Schedule<Road, Tow>;

template <class Declared>
void expect_loads_a_trip() {
  const Trip trip;
  World world;
  world.spawn(Fuel{1});
  world.spawn(Depot{5});
  world.set_resource(Price{30});
  world.set_resource(Phase::driving);
  trip.disable<Tow>(world);
  trip.run(world);
  ASSERT_EQ(world.last_events<Stalled>().size(), 1U);
  const std::vector<std::byte> bytes = to_bytes(world.snapshot());

  World later;
  expect_error(ErrorKind::absent, [&] { load_bytes(later, bytes); }, "declare");
  const std::uint64_t empty = hash(later.snapshot());
  later.declare<Declared>();
  EXPECT_EQ(hash(later.snapshot()), empty);
  load_bytes(later, bytes);
  EXPECT_EQ(later.resource<Bill>().cents, 30);
  trip.run(world);
  trip.run(later);
  EXPECT_EQ(hash(later.snapshot()), hash(world.snapshot()));
}

TEST(Declare, AScheduleStandsForAllThatItsSystemsName) { expect_loads_a_trip<const Trip>(); }

TEST(Declare, SoDoesAModule) { expect_loads_a_trip<Module<Road>>(); }

TEST(SaveOptions, OtherOptionsLeaveCompressionAsItIs) {
  World world;
  world.spawn_many(1000, [](std::size_t) { return Fuel{}; });
  const Snapshot snapshot = world.snapshot();
  const std::vector<std::byte> plain = to_bytes(snapshot, {.compression = 0});
  EXPECT_EQ(to_bytes(snapshot), plain);
  EXPECT_EQ(to_bytes(snapshot, {.progress = [](std::uint64_t, std::uint64_t) {}}), plain);
  EXPECT_LT(to_bytes(snapshot, {.compression = 1}).size(), plain.size() / 10);
}

TEST(SaveOptions, FilesAreCompressedByDefault) {
  World world;
  world.spawn_many(1000, [](std::size_t) { return Fuel{}; });
  const std::filesystem::path path =
      std::filesystem::path(testing::TempDir()) / std::to_string(getpid()).append(".weft");
  save(world.snapshot(), path);
  EXPECT_LT(std::filesystem::file_size(path), to_bytes(world.snapshot()).size() / 10);
  ReplayRecorder recorder;
  recorder.save(world, path);
  EXPECT_LT(std::filesystem::file_size(path), recorder.to_bytes(world).size() / 10);
  std::filesystem::remove(path);
}

}  // namespace
}  // namespace weft::test::declaring
