#include <gtest/gtest.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>
#include <weft/weft.hpp>

#include "support/expect_error.hpp"
#include "support/layouts.hpp"

namespace weft::test {
namespace {

struct Key {
  std::string name;
};
struct Push {
  static Push combine(Push a, const Push& b) { return {a.force + b.force}; }
  int force = 0;
};
struct Story {
  std::string text;
};

/// Writes down all its input. It answers the key "ping" in the next tick, and fails on "boom".
struct Narrate {
  void start(In<Key> keys, In<Push> pushes, World& world) const {
    std::string line;
    for (const Key& key : keys) {
      if (key.name == "boom") throw std::runtime_error("boom");
      if (key.name == "ping") world.emit(Key{"pong"});
      line += key.name + std::to_string(world.spawn().index());
    }
    for (const Push& push : pushes) line += "^" + std::to_string(push.force);
    world.resource<Story>().text += line + "|";
  }
};

struct Game {
  explicit Game(std::size_t capacity = 100) : history(capacity) { world.set_resource(Story{}); }

  /// A tick for each name, with that key unless it is empty.
  void play(const std::vector<std::string>& names) {
    for (const std::string& name : names) {
      if (!name.empty()) world.emit(Key{name});
      history.run(world, schedule);
    }
  }
  [[nodiscard]] std::string story() const { return world.resource<Story>().text; }

  World world;
  Schedule<Narrate> schedule;
  History history;
};

std::string story_of(const std::vector<std::string>& names) {
  Game game;
  game.play(names);
  return game.story();
}

TEST(History, KeepsTheLatestFramesWithTheirInputs) {
  Game game(3);
  expect_error(ErrorKind::absent, [&] { return game.history.last_tick(); }, "empty");
  game.play({"a", "b", "ping", "c", ""});
  EXPECT_EQ(game.history.size(), 3U);
  EXPECT_EQ(game.history.first_tick(), 2U);
  EXPECT_EQ(game.history.last_tick(), 4U);
  EXPECT_FALSE(game.history.contains(1));
  EXPECT_EQ(game.history.at(2).resource<Story>().text, "a0|b1|");
  ASSERT_EQ(game.history.inputs<Key>(3).size(), 1U);
  EXPECT_EQ(game.history.inputs<Key>(3)[0].name, "c");
  EXPECT_TRUE(game.history.inputs<Key>(4).empty());
  EXPECT_TRUE(game.history.inputs<Story>(4).empty());
  expect_error(ErrorKind::absent, [&] { game.history.rewind(game.world, 1); }, "tick 1", "2 to 4");
  expect_error([] { History(0); }, "capacity");
}

TEST(History, ResimulatingAReplacedInputGivesTheGameThatHadIt) {
  Game game;
  game.play({"a", "ping", "b", "", "c"});
  game.world.emit(Key{"waiting"});
  game.history.replace_inputs<Key>(3, {Key{"ping"}});
  game.history.replace_inputs<Key>(1, {});
  EXPECT_EQ(game.history.inputs<Key>(3)[0].name, "ping");
  expect_error([&] { game.history.record(game.world); }, "tick 1", "resimulate");
  expect_error([&] { game.history.rewind(game.world, 2); }, "stale");
  ThreadPool pool(2);
  EXPECT_EQ(game.history.resimulate(game.world, game.schedule, pool), 4U);
  EXPECT_EQ(game.history.resimulate(game.world, game.schedule), 0U);
  game.play({""});
  EXPECT_EQ(game.story(), story_of({"a", "", "b", "ping", "c", "waiting"}));
  EXPECT_EQ(game.history.at(4).resource<Story>().text, story_of({"a", "", "b", "ping"}));
  game.world.validate();
}

TEST(History, ReplaysCombinedEventsAndTypesThatAFrameNeverHad) {
  Game game;
  game.play({""});
  game.world.emit(Push{1});
  game.world.emit(Push{2});
  game.play({""});
  game.history.replace_inputs<Push>(0, {Push{4}, Push{5}});
  game.history.resimulate(game.world, game.schedule);
  EXPECT_EQ(game.story(), "^9|^3|");
}

TEST(History, KeepsWhatATickEmitsApartFromTheInputThatItCombinesWith) {
  struct Hum {
    void start(World& world) const { world.emit(Push{1}); }
  };
  const Schedule<Narrate, Hum> schedule;
  Game game;
  for (int tick = 0; tick < 3; ++tick) {
    if (tick == 2) game.world.emit(Push{100});
    game.history.run(game.world, schedule);
  }
  game.history.replace_inputs<Push>(1, {Push{10}});
  game.history.resimulate(game.world, schedule);
  EXPECT_EQ(game.story(), "|^11|^101|");
}

TEST(History, KeepsThePresentIfAHookThrowsDuringUndo) {
  World world;
  History history(4);
  const Entity entity = world.spawn(Push{});
  history.record(world);
  world.destroy(entity);
  world.on_match([](With<Push>) { throw std::runtime_error("no"); }, {.on_restore = true});
  EXPECT_THROW(history.undo(world), std::runtime_error);
  EXPECT_TRUE(history.redo(world));
  EXPECT_FALSE(world.alive(entity));
}

TEST(History, ARewoundWorldEitherReplaysOrBranches) {
  Game game;
  game.play({"a", "ping", "b", "c"});
  const std::string whole = game.story();
  game.history.rewind(game.world, 1);
  EXPECT_EQ(game.history.resimulate(game.world, game.schedule), 3U);
  EXPECT_EQ(game.story(), whole);
  game.history.rewind(game.world, 0);
  game.history.rewind(game.world, 2);
  game.play({"x"});
  EXPECT_EQ(game.story(), story_of({"a", "ping", "x"}));
  EXPECT_EQ(game.history.last_tick(), 2U);
  EXPECT_FALSE(game.history.can_redo());
}

TEST(History, AResimulationThatThrowsCanBeTakenUpAgain) {
  Game game;
  game.play({"a", "b", "c", "d"});
  game.history.replace_inputs<Key>(1, {Key{"x"}});
  game.history.replace_inputs<Key>(2, {Key{"boom"}});
  EXPECT_THROW(game.history.resimulate(game.world, game.schedule), std::runtime_error);
  game.history.replace_inputs<Key>(2, {Key{"y"}});
  game.history.resimulate(game.world, game.schedule);
  EXPECT_EQ(game.story(), story_of({"a", "x", "y", "d"}));
}

TEST(History, RefusesWhatItCannotReplay) {
  Game game;
  game.play({"a"});
  game.schedule.run(game.world);
  game.play({"b"});
  game.history.replace_inputs<Key>(0, {});
  const std::string story = game.story();
  expect_error([&] { game.history.resimulate(game.world, game.schedule); }, "tick 0", "tick 2");
  EXPECT_EQ(game.story(), story);

  History history(4);
  history.record(game.world);
  World other;
  expect_error([&] { history.undo(other); }, "another world");
}

TEST(History, FollowsAWorldThatWasRestoredToAnEarlierTick) {
  World world;
  History history(9);
  for (int tick = 0; tick < 5; ++tick) history.run(world, Schedule<>());
  world.restore(history.at(2));
  const Entity late = world.spawn();
  history.record(world);
  EXPECT_EQ(history.ticks(), (std::vector<std::uint64_t>{0, 1, 2}));
  EXPECT_TRUE(history.at(2).alive(late));
}

TEST(History, UndoAndRedoNeverReissueAnId) {
  World world;
  History history(2);
  EXPECT_FALSE(history.undo(world));
  Entities made;
  for (int edit = 0; edit < 3; ++edit) {
    history.record(world);
    made.push_back(world.spawn(Tracked(edit)));
  }
  EXPECT_FALSE(history.redo(world));
  EXPECT_TRUE(history.undo(world) && history.undo(world));
  EXPECT_FALSE(history.undo(world));
  EXPECT_EQ(visited<>(world), Entities{made[0]});
  History moved = std::move(history);
  EXPECT_TRUE(moved.redo(world) && moved.redo(world));
  EXPECT_FALSE(moved.redo(world));
  EXPECT_EQ(visited<>(world), made);
  moved.undo(world);
  moved.record(world);
  EXPECT_NE(world.spawn(), made[2]);
  EXPECT_FALSE(moved.can_redo());
}

TEST(History, FollowsTheAbortOfATransaction) {
  Game game;
  game.play({"a", "b", "c"});
  SharedWorld shared(std::move(game.world));
  History& history = game.history;
  const auto tick = [&](Access<FullAccess> full, const char* key) {
    full.emit(Key{key});
    history.run(full.world(), game.schedule);
  };
  EXPECT_THROW(tick(shared.begin<FullAccess>(), "boom"), std::runtime_error);
  EXPECT_EQ(history.size(), 3U);
  auto aborted = shared.begin<FullAccess>();
  tick(aborted, "x");
  history.rewind(aborted.world(), 1);
  tick(aborted, "y");
  EXPECT_EQ(history.size(), 2U);
  aborted.abort();
  tick(shared.begin<FullAccess>(), "d");
  history.replace_inputs<Key>(0, {});
  EXPECT_EQ(history.resimulate(shared.begin<FullAccess>().world(), game.schedule), 4U);
  EXPECT_EQ(shared.snapshot().resource<Story>().text, story_of({"", "b", "c", "d"}));
}

struct Drift {
  void each(HealthIn<Storage::table>& health) const { ++health.value; }
};

TEST(History, MemoryStaysFlatOverAHundredThousandTicks) {
  World world;
  spawn_each(world, 8, [](int) { return HealthIn<Storage::table>{}; });
  const Schedule<Drift> schedule;
  History history(16);
  Stats settled;
  for (int tick = 0; tick < 100'000; ++tick) {
    world.emit(Push{tick});
    history.run(world, schedule);
    if (tick % 1000 != 999) continue;
    history.replace_inputs<Push>(history.first_tick(), {Push{1}});
    history.resimulate(world, schedule);
    if (tick < 2000) settled = world.stats();
  }
  EXPECT_EQ(world.stats().bytes_used, settled.bytes_used);
  EXPECT_EQ(world.stats().bytes_reserved, settled.bytes_reserved);
}

TEST(History, DropsFramesToStayWithinItsBytes) {
  World world;
  spawn_each(world, many, [](int) { return HealthIn<Storage::table>{}; });
  const std::size_t limit = world.stats().bytes_used + 200'000;
  History history(1000, limit);
  for (int tick = 0; tick < 50; ++tick) history.run(world, Schedule<Drift>());
  history.record(world);
  EXPECT_LE(world.stats().bytes_used, limit);
  EXPECT_GT(history.size(), 2U);
}

}  // namespace
}  // namespace weft::test
