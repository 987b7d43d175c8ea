#include <dlfcn.h>
#include <gtest/gtest.h>

#include <stdexcept>
#include <string>
#include <weft/capi.hpp>
#include <weft/persist.hpp>

#include "support/expect_error.hpp"

namespace {

enum class Gear : std::uint8_t { idle, drive };
WEFT_REFLECT(Gear, idle, drive);

struct Wheel {
  float radius = 1;
};
WEFT_REFLECT(Wheel, radius);

struct Ship {
  std::string name = "a name that is too long to be stored in place";
  std::int32_t fuel = 10;
  Gear gear = Gear::idle;
  Wheel wheels[2];
};
WEFT_REFLECT(Ship, name, fuel, gear, wheels);

struct Spin {
  float angle = 0, rate = 0;
};
WEFT_REFLECT(Spin, angle, rate);

struct Refuel {
  void each(Ship& ship) const { ship.fuel *= 2; }
};

}  // namespace

template <>
struct weft::Traits<Spin> {
  static constexpr auto storage = weft::Storage::lanes;
};

namespace {

class Host : public testing::Test {
 protected:
  const weft_type* use(const char* name, std::size_t size, std::vector<weft_field> fields) {
    const weft_layout layout{name, size, fields.data(), fields.size(), nullptr, false};
    const weft_type* type = nullptr;
    weft_use(c_world.get(), &layout, &type);
    return type;
  }

  static bool plugin_is_loaded() {
    void* library = dlopen(PLUGIN_PATH, RTLD_NOW | RTLD_NOLOAD);
    return library != nullptr && dlclose(library) == 0;
  }

  /// The host closes it at once.
  void start_plugin(weft_schedule* joined) {
    void* library = dlopen(PLUGIN_PATH, RTLD_NOW | RTLD_LOCAL);
    ASSERT_NE(library, nullptr) << dlerror();
    using Start = bool (*)(weft_world*, weft_schedule*, weft_entity);
    ASSERT_TRUE(
        reinterpret_cast<Start>(dlsym(library, "start"))(c_world.get(), joined, ship.bits()))
        << weft_error_message();
    dlclose(library);
  }

  weft::World world;
  weft::DynamicSchedule schedule;
  weft::Entity ship = world.spawn(Ship{});
  weft::WorldHandle c_world = weft::c_handle(world);
  weft::ScheduleHandle c_schedule = weft::c_handle(schedule);
};

TEST_F(Host, CReachesNestedFieldsEnumsAndStringsByName) {
  struct Outer {
    float radius;
    std::uint8_t gear;
    char name[7];
  } outer{};
  const weft_type* type = use("Ship", sizeof(Outer),
                              {{"wheels[1].radius", WEFT_F32, 0, 0},
                               WEFT_MEMBER(Outer, gear, WEFT_U8),
                               WEFT_ARRAY_MEMBER(Outer, name, WEFT_TEXT)});
  ASSERT_EQ(weft_get(c_world.get(), ship.bits(), type, &outer), WEFT_OK) << weft_error_message();
  EXPECT_STREQ(outer.name, "a name");
  outer.radius = 5;
  outer.gear = 1;
  ASSERT_EQ(weft_set(c_world.get(), ship.bits(), type, &outer), WEFT_OK);
  EXPECT_EQ(world.get<Ship>(ship).wheels[1].radius, 5);
  EXPECT_EQ(world.get<Ship>(ship).gear, Gear::drive);
  EXPECT_EQ(world.get<Ship>(ship).name, Ship().name) << "text that was cut and left is no change";

  outer.name[0] = 'A';
  const weft_value value{type, &outer};
  weft_entity made = 0;
  ASSERT_EQ(weft_spawn(c_world.get(), &value, 1, &made), WEFT_OK);
  EXPECT_EQ(world.get<Ship>(weft::Entity::from_bits(made)).name, "A name");
  EXPECT_EQ(world.get<Ship>(weft::Entity::from_bits(made)).fuel, 10);
}

TEST_F(Host, AFieldThatDiffersIsNamed) {
  EXPECT_EQ(use("Ship", 4, {{"fuel", WEFT_F32, 0, 0}}), nullptr);
  EXPECT_STREQ(weft_error_message(), "Ship.fuel is i32, not f32");
  EXPECT_EQ(use("Ship", 4, {{"oil", WEFT_F32, 0, 0}}), nullptr);
  EXPECT_NE(std::string(weft_error_message()).find("it has name, fuel"), std::string::npos);
}

TEST_F(Host, ColumnsInLanesAreArraysOfStructs) {
  world.spawn_many(5000, [](std::size_t i) { return Spin{0, static_cast<float>(i)}; });
  weft_term term{WEFT_WRITE, nullptr};
  ASSERT_EQ(weft_find_type(c_world.get(), "Spin", &term.type), WEFT_OK);
  const auto turn = [](const weft_page* page, void* /*user*/) {
    for (Spin& spin : std::span(static_cast<Spin*>(page->columns[0]), page->rows)) {
      spin.angle += spin.rate;
    }
    return WEFT_OK;
  };
  ASSERT_EQ(weft_each(c_world.get(), &term, 1, turn, nullptr), WEFT_OK);
  float next = 0;
  world.each([&](const Spin& spin) { ASSERT_EQ(spin.angle, next++); });
  EXPECT_EQ(next, 5000);
}

TEST_F(Host, AQueryIsNotTakenForTheOneBeforeIt) {
  world.spawn(Ship{}, Wheel{});
  world.spawn(Ship{}, Wheel{});
  const weft_type* ships = use("Ship", 4, {{"fuel", WEFT_I32, 0, 0}});
  const weft_type* wheels = use("Wheel", 4, {{"radius", WEFT_F32, 0, 0}});
  const weft_callback count = [](const weft_page* page, void* rows) {
    *static_cast<std::size_t*>(rows) += page->rows;
    return WEFT_OK;
  };
  for (const weft_access filter : {WEFT_WITH, WEFT_WITHOUT, WEFT_WITH}) {
    const weft_term terms[] = {{WEFT_WRITE, ships}, {filter, wheels}};
    std::size_t rows = 0;
    ASSERT_EQ(weft_each(c_world.get(), terms, 2, count, &rows), WEFT_OK);
    EXPECT_EQ(rows, filter == WEFT_WITH ? 2U : 1U);
  }
}

TEST_F(Host, NoExceptionCrossesIntoC) {
  schedule.add<weft::Fn<[](const Ship&) { throw std::logic_error("aground"); }>>();
  EXPECT_EQ(weft_schedule_run(c_schedule.get(), c_world.get()), WEFT_FAILED);
  EXPECT_STREQ(weft_error_message(), "aground");
}

TEST_F(Host, AFailedCallbackIsAnError) {
  weft_system system{};
  system.name = "sulk";
  system.callback = [](const weft_page* /*page*/, void* /*user*/) { return weft_fail("no"); };
  ASSERT_EQ(weft_schedule_add(c_schedule.get(), &system), WEFT_OK);
  weft::test::expect_error([&] { schedule.run(world); }, "system sulk failed: no");
}

TEST_F(Host, APluginSharesTypesAndStaysUntilItsSystemGoes) {
  schedule.add<Refuel>();
  start_plugin(c_schedule.get());
  EXPECT_TRUE(plugin_is_loaded());
  schedule.run(world);
  EXPECT_EQ(world.get<Ship>(ship).fuel, (10 - 3) * 2);
  const weft::Snapshot leaking = world.snapshot();
  const weft::DynamicSchedule copy = schedule;

  ASSERT_EQ(weft_schedule_remove(c_schedule.get(), "drain"), WEFT_OK);
  c_world.reset();
  c_schedule.reset();
  EXPECT_FALSE(plugin_is_loaded());
  schedule.run(world);
  copy.run(world);
  EXPECT_EQ(world.get<Ship>(ship).fuel, 56);

  weft::load_bytes(world, weft::to_bytes(leaking));
  const weft::Entity twin = world.clone(ship);
  EXPECT_EQ(world.component(twin, "Leak")["rate"].as_signed(), 3);
  world.compact();
  world.validate();
}

TEST_F(Host, FreeingAScheduleLetsItsPluginGo) {
  weft_schedule* own = nullptr;
  ASSERT_EQ(weft_schedule_new(2, &own), WEFT_OK);
  start_plugin(own);
  ASSERT_EQ(weft_schedule_run(own, c_world.get()), WEFT_OK);
  EXPECT_EQ(world.get<Ship>(ship).fuel, 7);
  ASSERT_EQ(weft_schedule_free(own), WEFT_OK);
  EXPECT_FALSE(plugin_is_loaded());
}

}  // namespace
