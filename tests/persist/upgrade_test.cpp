// Two releases of a game, whose types have the same saved names.
#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>
#include <weft/persist.hpp>

#include "support/expect_error.hpp"

namespace first {

enum class Gear : std::uint8_t { reverse, idle, drive };
WEFT_REFLECT(Gear, reverse, idle, drive);

struct Wheel {
  float radius = 0;
  int wear = 0;
};
WEFT_REFLECT(Wheel, radius, wear);

struct Car {
  std::int16_t seats = 0;
  float mass = 0;
  std::string owner = {};
  int paint = 0;
  Gear gear = Gear::idle;
  std::array<Wheel, 2> wheels = {};
  int trailer = 0;
};
WEFT_REFLECT(Car, seats, mass, owner, paint, gear, wheels, trailer);

struct Fuel {
  std::int64_t litres = 0;
};
WEFT_REFLECT(Fuel, litres);

struct Heat {
  std::string fahrenheit;
  int sensor = 0;
};
WEFT_REFLECT(Heat, fahrenheit, sensor);

struct Parked {};
WEFT_REFLECT(Parked);

struct Horn {
  int pitch = 0;
};
WEFT_REFLECT(Horn, pitch);

struct Drift {
  float x = 0;
};
WEFT_REFLECT(Drift, x);

}  // namespace first

namespace second {

enum class Gear : std::int32_t { drive = 10, neutral, park, reverse };
WEFT_REFLECT(Gear, drive, neutral, park, reverse);

struct Wheel {
  bool flat = true;
  double radius = 0;
};
WEFT_REFLECT(Wheel, flat, radius);

struct Vehicle {
  std::vector<Wheel> wheels;
  Gear gear = Gear::park;
  std::string driver;
  double mass = 0;
  std::int64_t seats = 0;
  int doors = 4;
  std::optional<int> trailer;
};
WEFT_REFLECT(Vehicle, wheels, gear, driver, mass, seats, doors, trailer);

struct Fuel {
  std::uint8_t litres = 0;
};
WEFT_REFLECT(Fuel, litres);

struct Heat {
  double celsius = 0;
  int sensor = 0;
};
WEFT_REFLECT(Heat, celsius, sensor);

/// A tag has gained a field and become sparse, and a struct has become a tag.
struct Parked {
  int minutes = 15;
};
WEFT_REFLECT(Parked, minutes);
struct Horn {};
WEFT_REFLECT(Horn);

/// Now in lanes.
struct Drift {
  float y = 3, x = 0;
};
WEFT_REFLECT(Drift, y, x);

}  // namespace second

namespace third {

struct Fuel {
  std::string litres;
};
WEFT_REFLECT(Fuel, litres);

struct Wheel {
  float size = 0;
  int radius = 0;
};
WEFT_REFLECT(Wheel, size, radius);

}  // namespace third

template <>
struct weft::Traits<second::Gear> {
  static constexpr Renamed renamed[] = {{"idle", "neutral"}};
};
template <>
struct weft::Traits<second::Vehicle> {
  static constexpr std::string_view aliases[] = {"Cart", "Car"};
  static constexpr Renamed renamed[] = {{"owner", "driver"}};
};
template <>
struct weft::Traits<second::Heat> {
  static constexpr std::uint32_t version = 2;
  static void migrate(second::Heat& heat, const SavedValue& old, std::uint32_t old_version) {
    EXPECT_EQ(old_version, 0U);
    heat.celsius = (std::stod(std::string(old["fahrenheit"].as_string())) - 32) / 9 * 5;
  }
};
template <>
struct weft::Traits<second::Parked> {
  static constexpr auto storage = Storage::sparse;
};
template <>
struct weft::Traits<second::Drift> {
  static constexpr auto storage = Storage::lanes;
};

template <>
struct weft::Traits<third::Wheel> {
  static constexpr Renamed renamed[] = {{"radius", "span"}, {"span", "size"}, {"wear", "radius"}};
};

namespace weft::test {
namespace {

using Names = std::vector<std::string>;

enum class Form : std::uint8_t { binary, json };

class Upgrade : public testing::TestWithParam<Form> {
 protected:
  Upgrade() {
    now.declare<second::Vehicle, second::Fuel, second::Heat, second::Parked, second::Horn,
                second::Drift>();
  }

  static LoadReport carry(const World& from, World& to) {
    LoadReport report = GetParam() == Form::binary ? load_bytes(to, to_bytes(from.snapshot()))
                                                   : load_json(to, to_json(from.snapshot()));
    to.validate();
    return report;
  }

  World old;
  World now;
};

INSTANTIATE_TEST_SUITE_P(, Upgrade, testing::Values(Form::binary, Form::json),
                         [](const auto& form) { return form.index == 0 ? "Binary" : "Json"; });

TEST_P(Upgrade, FieldsMayBeAddedRemovedReorderedRenamedAndWidened) {
  const Entity car =
      old.spawn(first::Car{-5, 0.1F, "Zoë", 7, first::Gear::reverse, {{{1.5F, 1}, {2.5F, 2}}}, 9});
  old.set_resource(first::Car{});
  EXPECT_EQ(carry(old, now).unknown, (Names{"Vehicle.paint", "Wheel.wear"}));

  const auto& vehicle = now.get<const second::Vehicle>(car);
  EXPECT_EQ(vehicle.seats, -5);
  EXPECT_EQ(vehicle.mass, double{0.1F});
  EXPECT_EQ(vehicle.driver, "Zoë");
  EXPECT_EQ(vehicle.doors, 4);
  EXPECT_EQ(vehicle.gear, second::Gear::reverse);
  EXPECT_EQ(vehicle.trailer, 9);
  ASSERT_EQ(vehicle.wheels.size(), 2U);
  EXPECT_EQ(vehicle.wheels[1].radius, 2.5);
  EXPECT_TRUE(vehicle.wheels[1].flat);
  EXPECT_EQ(now.resource<second::Vehicle>().gear, second::Gear::neutral);
}

TEST_P(Upgrade, ANameMayChangeTwiceAndBeUsedAgain) {
  const Entity wheel = old.spawn(first::Wheel{1.5F, 6});
  World later;
  later.declare<third::Wheel>();
  for (const World* from : {&old, &later}) {
    EXPECT_EQ(carry(*from, later).unknown, Names{});
    EXPECT_EQ(later.get<third::Wheel>(wheel).size, 1.5F);
    EXPECT_EQ(later.get<third::Wheel>(wheel).radius, 6);
  }
}

TEST_P(Upgrade, ANumberMayNarrowIfEveryValueFits) {
  const Entity tank = old.spawn(first::Fuel{255});
  carry(old, now);
  EXPECT_EQ(now.get<second::Fuel>(tank).litres, 255);

  for (const int litres : {256, -1}) {
    old.add(tank, first::Fuel{litres});
    expect_error([&] { carry(old, now); }, "Fuel.litres", std::to_string(litres), "migrate");
    EXPECT_EQ(now.get<second::Fuel>(tank).litres, 255);
  }
}

TEST_P(Upgrade, AChangeOfKindNeedsAMigration) {
  old.spawn(first::Fuel{3});
  World later;
  later.declare<third::Fuel>();
  expect_error([&] { carry(old, later); }, "Fuel.litres", "a string", "migrate");
  EXPECT_EQ(later.size(), 0U);
}

TEST_P(Upgrade, AMigrationRunsOnceOnEveryOlderValue) {
  const Entity kettle = old.spawn(first::Heat{"212", 6});
  old.link(kettle, kettle, first::Heat{"32", 7});
  old.emit(first::Heat{"50", 8});
  EXPECT_EQ(carry(old, now).unknown, Names{"Heat.fahrenheit"});
  EXPECT_EQ(now.get<second::Heat>(kettle).celsius, 100);
  EXPECT_EQ(now.get<second::Heat>(kettle).sensor, 6);
  EXPECT_EQ(now.find_link<second::Heat>(kettle, kettle)->sensor, 7);

  const std::uint64_t before = hash(now.snapshot());
  carry(now, now);
  EXPECT_EQ(hash(now.snapshot()), before);
}

TEST_P(Upgrade, AMigrationThatThrowsChangesNothing) {
  old.spawn(first::Heat{"hot", 0});
  const Entity kept = now.spawn(second::Fuel{1});
  EXPECT_THROW(carry(old, now), std::invalid_argument);
  EXPECT_EQ(now.get<second::Fuel>(kept).litres, 1);
}

TEST_P(Upgrade, ANewerVersionOfATypeIsRefused) {
  now.spawn(second::Heat{});
  old.declare<first::Heat>();
  expect_error([&] { carry(now, old); }, "Heat", "version 2", "newer");
}

TEST_P(Upgrade, TagsAndStorageMayChangeBothWays) {
  const Entity both = old.spawn(first::Parked{}, first::Horn{440}, first::Drift{1});
  const Entity one = old.spawn(first::Horn{}, first::Drift{2});
  EXPECT_EQ(carry(old, now).unknown, Names{"Horn.pitch"});
  EXPECT_EQ(now.get<second::Parked>(both).minutes, 15);
  EXPECT_FALSE(now.has<second::Parked>(one));
  EXPECT_EQ(now.count<second::Horn>(), 2U);
  EXPECT_EQ(now.value<second::Drift>(one).x, 2);
  EXPECT_EQ(now.value<second::Drift>(one).y, 3);

  EXPECT_EQ(carry(now, old).unknown, (Names{"Drift.y", "Parked.minutes"}));
  EXPECT_TRUE(old.has<first::Parked>(both));
  EXPECT_FALSE(old.has<first::Parked>(one));
  EXPECT_EQ(old.get<first::Horn>(both).pitch, 0);
  EXPECT_EQ(old.get<first::Drift>(both).x, 1);
}

}  // namespace
}  // namespace weft::test
