#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>
#include <weft/weft.hpp>

#include "support/expect_error.hpp"

namespace garage {

enum class Gear : std::int8_t { reverse = -1, idle, drive };
WEFT_REFLECT(Gear, reverse, idle, drive);

struct Wheel {
  float radius = 0.1F;
  int cache = 0;
};
// A use before the macro must not hide it.
inline weft::Entity spawn_wheel(weft::World& world) { return world.spawn(Wheel{}); }
WEFT_REFLECT(Wheel, radius);

struct Driver;
enum Paint : std::uint16_t { red = 7 };

struct Car {
  bool running = true;
  std::uint8_t doors = 4;
  std::int64_t odometer = -5;
  Gear gear = Gear::reverse;
  Paint paint = red;
  std::string plate = "a\"\n";
  weft::Ref<Driver> driver;
  double axles[2] = {1.5, -2};
  std::array<Wheel, 1> spare{};
  std::vector<bool> lights{true, false};
  std::optional<Wheel> trailer;
  std::vector<Car> towed;
};
WEFT_REFLECT(Car, running, doors, odometer, gear, paint, plate, driver, axles, spare, lights,
             trailer, towed);

struct Parked {};
struct Key {
  std::uint64_t code = 0;
};
WEFT_REFLECT(Key, code);
struct Secret {
  int value = 0;
};

}  // namespace garage

WEFT_REFLECT(garage::Parked);

template <>
struct weft::Traits<garage::Key> {
  static constexpr const char* name = "Ignition";
  static constexpr auto storage = Storage::unversioned;
};

namespace weft::test {
namespace {

using namespace garage;

TEST(Reflection, NamesTypesAndFields) {
  EXPECT_EQ(type_of<Wheel>().name, "Wheel");
  EXPECT_EQ(type_of<Parked>().name, "garage::Parked");
  EXPECT_EQ(type_of<Parked>().kind, Type::Kind::structure);
  EXPECT_EQ(type_of<Key>().name, "Ignition");
  EXPECT_EQ(type_of<Secret>().kind, Type::Kind::opaque);
  EXPECT_EQ(type_of<std::vector<Secret>>().kind, Type::Kind::opaque);
  EXPECT_EQ(&type_of<Car>().fields.back().type().element(), &type_of<Car>());
  EXPECT_EQ(ConstValue::of(Car{}).text(),
            R"({running: true, doors: 4, odometer: -5, gear: reverse, paint: 7, plate: "a\"\x0a", )"
            "driver: null, axles: [1.5, -2], spare: [{radius: 0.1}], lights: [true, false], "
            "trailer: none, towed: []}");
}

TEST(Value, WritesEveryKindOfField) {
  Car car;
  const Value value = Value::of(car);
  const Entity entity = Entity::from_bits(std::uint64_t{3} << 32 | 2);
  value["running"].set(false);
  value["doors"].set(255.0);
  value["odometer"].set(std::numeric_limits<std::int64_t>::min());
  value["gear"].set("drive");
  value["plate"].set("new");
  value["driver"].set(entity);
  value["axles[1]"].set(-3);
  value["lights"][1].set(true);
  value["trailer"].resize(1);
  value["trailer[0].radius"].set(2);
  value["towed"].resize(2);
  value["towed[1].gear"].set(0);
  EXPECT_FALSE(car.running);
  EXPECT_EQ(car.doors, 255);
  EXPECT_EQ(value["odometer"].as_signed(), std::numeric_limits<std::int64_t>::min());
  EXPECT_EQ(car.gear, Gear::drive);
  EXPECT_EQ(car.plate, "new");
  EXPECT_EQ(car.driver.entity(), entity);
  EXPECT_EQ(value["driver"].text(), "entity 2v3");
  EXPECT_EQ(car.axles[1], -3);
  EXPECT_TRUE(car.lights[1]);
  EXPECT_EQ(car.trailer.value().radius, 2);
  EXPECT_EQ(value["towed[1].gear"].as_string(), "idle");
  EXPECT_EQ(value["towed[0].gear"].as_signed(), -1);
}

TEST(Value, RefusesWhatDoesNotFitAndChangesNothing) {
  Car car;
  const Value value = Value::of(car);
  const std::string before = value.text();
  expect_error(ErrorKind::limit, [&] { value["doors"].set(256); }, "256");
  expect_error(ErrorKind::limit, [&] { value["doors"].set(-1); }, "-1");
  expect_error(ErrorKind::limit, [&] { value["gear"].set(-129); }, "-129", "Gear");
  expect_error(ErrorKind::limit, [&] { value["odometer"].set(std::uint64_t{1} << 63); });
  expect_error(ErrorKind::limit, [&] { value["odometer"].set(1.5); }, "1.5");
  expect_error(ErrorKind::limit,
               [&] { value["odometer"].set(std::numeric_limits<double>::quiet_NaN()); });
  expect_error(ErrorKind::limit, [&] { value["spare[0].radius"].set(1e39); }, "float");
  expect_error(ErrorKind::limit, [&] { return value["odometer"].as_unsigned(); }, "-5");
  expect_error(ErrorKind::limit, [&] { value["trailer"].resize(2); }, "at most 1");
  expect_error([&] { value["running"].set(1); }, "bool");
  expect_error([&] { value["axles"].resize(3); }, "vector");
  expect_error([&] { value["gear"].set("park"); }, "park", "reverse, idle, drive");
  expect_error([&] { return value["spare[0].radus"]; }, "radus", "it has radius");
  expect_error([&] { return value["axles[2]"]; }, "index 2");
  expect_error([&] { return value["doors.x"]; }, "not a struct");
  for (const char* path : {"axles[", "axles[-1]", "axles[1", "axles[99999999999999999999]"}) {
    expect_error([&] { return value[path]; }, "malformed");
  }
  EXPECT_EQ(value.text(), before);
}

TEST(Value, TextIsBounded) {
  EXPECT_TRUE(ConstValue::of(std::vector<int>(1000)).text().ends_with("0, 936 more]"));
  Car first;
  Car* last = &first;
  for (int level = 0; level < 100; ++level) last = &last->towed.emplace_back();
  EXPECT_LT(ConstValue::of(first).text().size(), 2000U);
}

struct Roll {
  void each(Wheel&, Without<Car>) const {}
};
struct Tow {
  void each(const Car&, Without<Parked>, AnyOf<Car, Gear>, AnyOf<Key, Wheel>) const {}
};
struct Inflate {
  void each(Changed<Wheel>) const {}
};
struct Shift {
  void each(AnyOf<Car, Gear>) const {}
};

TEST(Describe, ListsComponentsByNameAndSaysWhyASystemDoesNotMatch) {
  World world;
  const Entity entity = spawn_wheel(world);
  world.add(entity, Secret{}, Parked{}, Key{9});
  const Schedule<Roll, Tow, Inflate, Shift> schedule;
  schedule.disable<Roll>(world);
  std::string text = world.describe(entity, schedule);
  for (std::size_t at = 0; (at = text.find("weft::test::")) != text.npos;) {
    text.erase(at, text.find("::", at + 12) + 2 - at);
  }
  EXPECT_EQ(text,
            "entity 0v1\n"
            "  Ignition {code: 9}\n"
            "  Wheel {radius: 0.1}\n"
            "  garage::Parked\n"
            "  garage::Secret\n"
            "systems\n"
            "  Roll matches (disabled)\n"
            "  Tow does not match: it lacks Car; it has garage::Parked; it has none of Car, Gear\n"
            "  Inflate matches, when Wheel has changed\n"
            "  Shift does not match: it has none of Car, Gear\n");
  EXPECT_EQ(world.snapshot().components(entity).size(), 3U);
  world.destroy(entity);
  EXPECT_EQ(world.describe(entity, schedule), "entity 0v1 is not alive\n");
  EXPECT_TRUE(world.components(entity).empty());
}

TEST(Edit, IsWriteAccessLikeAnyOther) {
  World world;
  const Entity entity = world.spawn(Wheel{}, Key{});
  const Snapshot before = world.snapshot();
  Watcher watcher = world.watch<Wheel>();
  EXPECT_EQ(world.component(entity, "Wheel")["radius"].as_double(), 0.1F);
  EXPECT_FALSE(watcher.poll());
  world.edit(entity, "Wheel")["radius"].set(3);
  world.edit(entity, "Ignition")["code"].set(4);
  EXPECT_EQ(watcher.poll(), (Change{entity, Change::modified}));
  EXPECT_EQ(world.get<Wheel>(entity).radius, 3);
  EXPECT_EQ(world.get<Key>(entity).code, 4U);
  EXPECT_EQ(before.get<Wheel>(entity).radius, 0.1F);
  expect_error([&] { return world.edit(entity, "Weel"); }, "Weel", "it has Ignition, Wheel");
  world.each([&](const Wheel&) {
    expect_error([&] { return world.edit(entity, "Wheel"); }, "only reads");
  });
}

TEST(Diff, GoesByReflectedFields) {
  World world;
  const Entity same = world.spawn(Car{});
  const Entity deep = world.spawn(Car{});
  const Entity sign = world.spawn(Car{});
  world.get<Car>(same).axles[0] = std::numeric_limits<double>::quiet_NaN();
  world.get<Car>(deep).towed.resize(1);
  world.get<Car>(sign).axles[0] = 0;
  const Snapshot before = world.snapshot();
  world.get<Car>(same).spare[0].cache = 1;
  world.get<Car>(deep).towed[0].lights[1] = true;
  world.get<Car>(sign).axles[0] = -0.0;
  EXPECT_EQ(diff<Car>(before, world.snapshot()).modified, (std::vector{deep, sign}));
}

TEST(Reflection, TheMostNamesAreToldApartAtCompileTime) {
  constexpr auto distinct_with_last = [](std::string_view last) {
    std::array<std::array<char, 15>, 256> texts{};
    std::array<Enumerator, 256> members{};
    for (std::size_t i = 0; i < texts.size(); ++i) {
      std::ranges::copy(std::string_view("field_number_"), texts[i].begin());
      texts[i][13] = static_cast<char>('a' + i / 16);
      texts[i][14] = static_cast<char>('a' + i % 16);
      members[i].name = {texts[i].data(), texts[i].size()};
    }
    members.back().name = last;
    return detail::has_distinct_names(members);
  };
  constexpr std::array answers{distinct_with_last("other"), distinct_with_last("field_number_ha")};
  EXPECT_EQ(answers, (std::array{true, false}));
}

TEST(Reflection, DescribeSaysWhyASystemIsIdle) {
  enum class Mode : std::uint8_t { menu, play };
  struct Speed {
    int limit = 0;
  };
  struct Horn {
    int loudness = 0;
  };
  struct Drive {
    void each(const Speed& /*speed*/, const Horn& /*horn*/) const {}
  };
  World world;
  const Entity entity = world.spawn();
  world.set_resource(Speed{});
  world.emit(Horn{});
  const Schedule<When<Mode::play, Drive>> schedule;
  const auto says = [&](const char* part) {
    return world.describe(entity, schedule).find(part) != std::string::npos;
  };
  EXPECT_TRUE(says("Speed (for the resource, take Res)"));
  EXPECT_TRUE(says("Horn (for the events, take In)"));
  EXPECT_TRUE(says("(its When does not hold)"));
  world.set_resource(Mode::play);
  EXPECT_FALSE(says("When does not"));
}

}  // namespace
}  // namespace weft::test
