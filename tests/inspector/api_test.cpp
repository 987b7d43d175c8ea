#include <memory>
#include <weft/loop.hpp>
#include <weft/persist.hpp>

#include "inspector/fixture.hpp"
#include "support/expect_error.hpp"

namespace weft::test {
namespace {

Json field(const Json& records, std::string_view type, std::string_view name) {
  for (const Json& record : records) {
    for (const Json& each : record["fields"]) {
      if (record["name"] == type && each["field"] == name) return each["value"];
    }
  }
  return "missing";
}

Json ship_field(Visitor& page, std::string_view type, std::string_view name,
                httplib::Params parameters = {}) {
  parameters.emplace("id", "0v1");
  return field(page.get("entity", parameters)["components"], type, name);
}

TEST_F(Inspected, EntitiesArePagedFilteredAndSearched) {
  const auto ids = [&](const httplib::Params& parameters) {
    const Json found = page.get("entities", parameters);
    std::string text = found["total"].dump() + ":";
    for (const Json& row : found["entities"]) text.append(" ").append(row["id"].get<std::string>());
    return text;
  };
  EXPECT_EQ(ids({{"offset", "120"}}), "122: 120v1 121v1");
  EXPECT_EQ(ids({{"with", "Position"}, {"without", "Ship"}, {"limit", "1"}}), "120: 2v1");
  EXPECT_EQ(ids({{"with", "weft::Name"}, {"without", "Velocity"}}), "1: 1v1");
  EXPECT_EQ(ids({{"search", "VANGé"}}), "1: 0v1");
  EXPECT_EQ(ids({{"search", "<script>"}}), "1: 1v1");
  EXPECT_EQ(ids({{"search", " 7v1 "}}), "1: 7v1");
  EXPECT_EQ(ids({{"search", "Position.y >= 117"}}), "2: 120v1 121v1");
  EXPECT_EQ(ids({{"search", "Position.x = 0.1"}, {"limit", "0"}}), "119:");
  EXPECT_EQ(ids({{"search", "Ship.serial != 18446744073709551614"}}), "1: 0v1");
  EXPECT_EQ(ids({{"search", "Ship.crew[0] == \"Ann\""}}), "1: 0v1");
  EXPECT_EQ(ids({{"search", "Ship.rig = ketch"}}), "0:");
  EXPECT_EQ(ids({{"search", "Ship.rig < ketch"}}), "1: 0v1");
  EXPECT_EQ(ids({{"parent", "0v1"}}), "1: 1v1");
  EXPECT_EQ(ids({{"parent", "none"}, {"limit", "2"}}), "121: 0v1 2v1");
}

TEST_F(Inspected, AnEntityHasItsFieldsAndLinks) {
  EXPECT_EQ(ship_field(page, "Velocity", "x"), 1);
  EXPECT_EQ(ship_field(page, "Ship", "serial"), "18446744073709551615");
  EXPECT_EQ(
      page.get("entity", {{"id", "2v1"}})["links"],
      R"([{"relation": "Tows", "source": "0v1", "target": "2v1", "text": "{slack: 3}"}])"_json);
  const Json child = page.get("entity", {{"id", "1v1"}});
  EXPECT_EQ(child["name"], markup);
  EXPECT_EQ(child["parent"], "0v1");
  EXPECT_EQ(child["components"].back()["opaque"], true);
}

TEST_F(Inspected, AnEditReplacesTheValueWhole) {
  page.post("edit",
            R"({"id": "0v1", "component": "Ship", "field": "crew", "value": ["Bo", "Cy"]})");
  page.post("edit", R"({"id": "0v1", "component": "Ship", "value": {"rig": "ketch"}})");
  page.post("edit", R"({"id": "0v1", "component": "Velocity", "field": "y", "value": 8})");
  page.post("edit", R"({"component": "Tide", "field": "level", "value": -2.25})");
  EXPECT_EQ(replacements, 2);
  EXPECT_EQ(ship_field(page, "Ship", "crew"), Json({"Bo", "Cy"}));
  EXPECT_EQ(ship_field(page, "Ship", "rig"), "ketch");
  EXPECT_EQ(field(page.get("resources")["resources"], "Tide", "level"), -2.25);
  EXPECT_EQ(page.post("step")["tick"], 1);
  EXPECT_EQ(ship_field(page, "Position", "y"), 4);
}

TEST_F(Inspected, ThePastCanBeReadComparedAndResumedFrom) {
  for (int tick = 0; tick < 4; ++tick) page.post("step");
  EXPECT_EQ(page.get("status")["frames"], Json({0, 1, 2, 3}));
  EXPECT_EQ(ship_field(page, "Position", "x", {{"tick", "2"}}), 2);
  EXPECT_EQ(page.get("changes", {{"tick", "2"}}), R"({"tick": 2, "since": 1, "next": null,
      "changes": [{"entity": "0v1", "component": "Position", "field": "x", "before": "1",
                   "after": "2"}]})"_json);

  EXPECT_EQ(page.post("rewind", R"({"tick": 1})")["tick"], 1);
  page.post("edit", R"({"id": "0v1", "component": "Velocity", "field": "x", "value": 10})");
  EXPECT_EQ(page.post("step")["frames"], Json({0, 1}));
  EXPECT_EQ(ship_field(page, "Position", "x"), 11);
  page.post("resume");
  while (page.get("status")["world_tick"] < 10) std::this_thread::yield();
  const Json paused = page.post("pause");
  EXPECT_EQ(ship_field(page, "Position", "x"), 10 * paused["tick"].get<int>() - 9);
}

TEST_F(Inspected, TheScheduleHasItsSweepsTimesAndSwitches) {
  page.post("system", R"({"name": "weft::test::Move", "enabled": false})");
  page.post("step");
  const Json schedule = page.get("schedule");
  EXPECT_EQ(schedule["stages"][0]["sweeps"], R"([[0, 1]])"_json);
  EXPECT_EQ(schedule["systems"][1]["enabled"], false);
  EXPECT_EQ(schedule["systems"][1]["after"][0]["system"], 0);
  EXPECT_EQ(schedule["samples"][0]["rows"], Json({1, 0}));
  EXPECT_EQ(ship_field(page, "Position", "x"), 0);
}

TEST_F(Inspected, TablesAndPlotsCoverTheWorld) {
  EXPECT_EQ(page.get("layout")["tables"][0],
            R"({"components": ["Position"], "rows": 120, "bytes": 1920})"_json);
  EXPECT_EQ(page.get("plot", {{"x", "Velocity.x"}, {"y", "Ship.masts"}})["points"],
            R"([["0v1", 1, 1]])"_json);
  const Json sample = page.get("plot", {{"x", "Position.x"}, {"y", "Position.y"}, {"limit", "9"}});
  EXPECT_EQ(sample["total"], 121);
  EXPECT_EQ(sample["points"].size(), 9U);
}

TEST(Inspector, FollowsTheProgramsHistoryInASharedWorld) {
  SharedWorld shared(harbour());
  History history(10);
  Inspector inspector(shared, {.history = &history, .quiet = true});
  {
    auto transaction = shared.begin<FullAccess>();
    World& world = transaction.world();
    const Entity buoy = world.spawn(Position{});
    history.run(world, Sail());
    world.destroy(world.find_path("Évangéline"));
    world.set_parent(world.spawn(), buoy);
    world.remove<Position>(buoy);
    world.link(buoy, buoy, Tows{1});
    world.resource<Tide>().level = 1;
  }
  Visitor page(inspector);
  const std::jthread loop([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      auto transaction = shared.begin<FullAccess>();
      static_cast<void>(inspector.poll(transaction.world()));
    }
  });
  page.post("pause");
  std::string text;
  const Json changes = page.get("changes");
  for (const Json& change : changes["changes"]) {
    for (const char* key : {"component", "field", "after"})
      text += change[key].get<std::string>() + ",";
  }
  EXPECT_EQ(text,
            "Tide,level,1,,,dead,,,alive,,,dead,Position,,absent,Tows,(link to 122v1),{slack: 1},");
  EXPECT_EQ(page.get("changes", {{"limit", "2"}})["next"], 1);
  page.post("rewind", R"({"tick": 0})");
  page.post("pause");
  EXPECT_TRUE(shared.snapshot().find_path("Évangéline"));
}

TEST(Inspector, AStepIsOneTickOfALoopThatPollsMoreOftenAndHasItsOwnFrame) {
  World world = harbour();
  History history(10);
  Inspector inspector(world,
                      {.history = &history, .paused = true, .editable = false, .quiet = true});
  Visitor page(inspector);
  const std::jthread thread([&](const std::stop_token& stop) {
    const Sail sail;
    Loop loop(world, sail);
    loop.stop_when([&](const World&) { return !inspector.poll(world); });
    while (!stop.stop_requested()) loop.advance(0.001);
  });
  for (int tick = 1; tick <= 3; ++tick) EXPECT_EQ(page.post("step")["tick"], tick);
  EXPECT_EQ(page.get("changes")["since"], 2);
  expect_words(page.post("edit", R"({"component": "Tide", "value": {}})", 409), "edits");
}

struct Crate {
  int label = 0;
  int unlisted = 0;
};
WEFT_REFLECT(Crate, label);
struct Hold {
  std::vector<Crate> crates;
};
WEFT_REFLECT(Hold, crates);

TEST(Inspector, AnEditOfAListKeepsWhatItsElementsDoNotReflect) {
  World world;
  world.set_resource(Hold{{{1, 5}}});
  Inspector inspector(world, {.quiet = true});
  {
    const std::jthread loop([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) static_cast<void>(inspector.poll(world));
    });
    Visitor(inspector).post("edit",
                            R"({"component": "Hold", "value": {"crates": [{"label": 2}]}})");
  }
  EXPECT_EQ(world.resource<Hold>().crates.at(0).label, 2);
  EXPECT_EQ(world.resource<Hold>().crates.at(0).unlisted, 5);
}

TEST(Inspector, ShowsEachScheduleThatTicksTheWorld) {
  World world = harbour();
  Inspector inspector(world, {.every_tick = true, .quiet = true});
  const Schedule<Drag> first;
  DynamicSchedule second;
  second.add<Drag, Move>();
  first.run(world);
  second.run(world);
  second.remove<Drag>();
  second.run(world);
  const Json schedule = Visitor(inspector).get("schedule");
  EXPECT_EQ(schedule["systems"].size(), 2U);
  EXPECT_EQ(schedule["stages"][1]["sweeps"], R"([[1]])"_json);
}

TEST(Inspector, ChangesNoResultAndMayOutliveItsWorld) {
  World plain = harbour();
  auto watched = std::make_unique<World>(harbour());
  Inspector inspector(*watched, {.every_tick = true, .quiet = true});
  expect_error([&] { const Inspector second(*watched, {.quiet = true}); }, "already");
  expect_error([&] { return inspector.poll(plain); }, "attached");
  Visitor page(inspector);
  for (int tick = 0; tick < 5; ++tick) {
    page.get("schedule");
    Sail().run(plain);
    Sail().run(*watched);
  }
  EXPECT_EQ(hash(watched->snapshot()), hash(plain.snapshot()));

  watched->spawn(std::make_unique<int>());
  Sail().run(*watched);
  EXPECT_NE(page.get("status")["problem"].get<std::string>().find("unique_ptr"), std::string::npos);
  watched.reset();
  EXPECT_EQ(ship_field(page, "Position", "x"), 4);
  expect_words(page.post("edit", R"({"component": "Tide", "value": {}})", 503), "destroyed");
}

}  // namespace
}  // namespace weft::test
