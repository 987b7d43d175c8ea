// As world_test.cpp, in a game that uses every part of a world, for the calls beyond the plainest.
// Two worlds are alike if their hashes are, now and after more play.
#include "support/game.hpp"

#include <map>

#include "property/faults/fault.hpp"

namespace weft::test::game {

/// A component, a relation, an event and a resource, whose copies can fail.
struct Fragile {
  int number = 0;
  Tracked witness{0};
};
WEFT_REFLECT(Fragile, number);

namespace {

using Bytes = std::vector<std::byte>;

/// What the scenes are made from, and what their calls read.
struct Props {
  Props() {
    World world = played_world(2, 90);
    world.set_resource(Fragile{1});
    world.set_resource(Weather{});
    for (Entity& entity : family) entity = world.spawn(Fragile{2}, Position{}, Team{1}, Name{"n"});
    loner = world.spawn(Fragile{3}, Health{}, Burning{3});
    world.set_parent(family[1], family[0]);
    world.set_parent(family[2], family[1]);
    world.link(family[1], family[2], Fragile{4});
    world.link(family[1], loner, Owes{std::string(40, '$')});
    world.link<TiedTo>(world.spawn(Fragile{5}), family[2]);
    prefab = world.make_prefab(family[0]);
    world.emit(Fragile{6});
    const Snapshot start = world.snapshot();
    save = to_bytes(start);
    scene = to_scene(start, family);
    for (std::uint64_t step = 0; step < 20; ++step) play(world, step);
    later_save = to_bytes(world.snapshot(), {.compression = 1});
    later_json = to_json(world.snapshot());
    later_delta = delta(start, world.snapshot());
  }

  Entity family[3], loner, prefab;
  Bytes save, later_save, later_delta;
  std::string scene, later_json;
};

const Props& props() {
  static const Props made;
  return made;
}

struct Scene {
  Scene(Fault fault, bool hold_snapshot) : world(knowing_world(options_for(fault, memory))) {
    world.declare<Fragile>();
    load_bytes(world, props().save);
    watcher.emplace(world.watch<Entity>());
    if (hold_snapshot) history.record(world);
    world.compact();
  }

  [[nodiscard]] std::uint64_t state() const {
    const Snapshot now = shared ? shared->snapshot() : world.snapshot();
    now.validate();
    const std::uint64_t past = history.empty() ? 0 : hash(history.at(history.last_tick()));
    return fold(fold(hash(now), history.size()), past);
  }

  void play_on() {
    const auto steps = [](World& played) {
      for (std::uint64_t step = 0; step < 8; ++step) play(played, step);
    };
    shared ? steps(shared->begin<FullAccess>().world()) : steps(world);
  }

  CountingResource memory;
  World world;
  std::optional<Watcher> watcher;
  History history{4};
  std::optional<SharedWorld> shared;
};

using Call = std::function<void(Scene&)>;

struct Case {
  Call call;
  bool copies = false;  ///< It copies a `Fragile`, at least while a snapshot is held.
  Call prepare = [](Scene&) {};
};

/// Gives how many times the call failed.
int sweep(const Case& one, Fault fault, bool hold_snapshot) {
  Scene twin(fault, hold_snapshot);
  one.prepare(twin);
  const std::uint64_t before = twin.state();
  one.call(twin);
  const std::uint64_t after = twin.state();
  twin.play_on();
  const std::uint64_t in_the_end = twin.state();

  for (int allowed = 0; !testing::Test::HasFailure(); ++allowed) {
    SCOPED_TRACE(name_of(fault, allowed) + (hold_snapshot ? " fails; snapshot" : " fails"));
    const Census census;
    bool succeeded = false;
    expect_no_leak([&] {
      Scene scene(fault, hold_snapshot);
      one.prepare(scene);
      succeeded = gets_through([&] { one.call(scene); }, scene.memory, fault, allowed);
      if (!succeeded) {
        EXPECT_EQ(scene.state(), before);
        one.call(scene);
      }
      EXPECT_EQ(scene.state(), after);
      scene.play_on();
      EXPECT_EQ(scene.state(), in_the_end);
    });
    if (succeeded) return allowed;
  }
  return 0;
}

void share(Scene& scene) { scene.shared.emplace(std::move(scene.world)); }

void run_two_ticks(Scene& scene) {
  for (int tick = 0; tick < 2; ++tick) scene.history.run(scene.world, Rules());
  scene.world.compact();
}

std::map<std::string, Case> all_cases() {
  const Props& p = props();
  const auto of_world = [](auto call) { return Call([call](Scene& scene) { call(scene.world); }); };
  const auto of_shared = [](auto call) {
    return Case{[call](Scene& scene) { call(*scene.shared); }, true, share};
  };
  const auto of_history = [](auto call, bool copies = false) {
    return Case{[call](Scene& scene) { call(scene.history, scene.world); }, copies, run_two_ticks};
  };
  return {
      {"SetParent", {of_world([&](World& w) { w.set_parent(p.family[1], p.loner); })}},
      {"Detach", {of_world([&](World& w) { w.set_parent(p.family[2], Entity()); })}},
      {"Link", {of_world([&](World& w) { w.link(p.loner, p.family[0], Fragile{}); }), true}},
      {"LinkAnew", {of_world([&](World& w) { w.link(p.loner, p.family[0], Key{}); })}},
      {"Relink", {of_world([&](World& w) { w.link(p.family[1], p.family[2], Fragile{}); }), true}},
      {"Unlink", {of_world([&](World& w) { w.unlink<Fragile>(p.family[1], p.family[2]); }), true}},
      {"DestroyWithTies", {of_world([&](World& w) { w.destroy(p.family[0]); }), true}},
      {"DestroyAllWithTies", {of_world([](World& w) { w.destroy_all<Team>(); }), true}},
      {"AddKeys", {of_world([&](World& w) { w.add(p.loner, Team{9}, Uuid{1, 2}); }), true}},
      {"RemoveKeys", {of_world([&](World& w) { w.remove<Team, Name>(p.family[0]); }), true}},
      {"Clone", {of_world([&](World& w) { w.clone(p.family[0]); }), true}},
      {"MakePrefab", {of_world([&](World& w) { w.make_prefab(p.family[0]); }), true}},
      {"Instantiate", {of_world([&](World& w) { w.instantiate(p.prefab, Health{}); }), true}},
      {"Merge", {of_world([](World& w) { w.merge(w.snapshot()); }), true, of_world([](World& w) {
                   w.destroy_all<Uuid>();
                 })}},
      {"Sort",
       {of_world([](World& w) { w.sort<Position>([](const Position& at) { return -at.x; }); })}},
      {"Emit", {of_world([](World& w) { w.emit(Fragile{}); }), true}},
      {"Edit", {of_world([&](World& w) { w.edit(p.loner, "Fragile")["number"].set(8); }), true}},
      {"Disable", {of_world([](World& w) { Rules().disable<Burn>(w); })}},
      {"AddHook", {of_world([](World& w) { w.on_match([](const Key&) {}); })}},
      {"Watch", {[](Scene& scene) { scene.watcher.emplace(scene.world.watch<Health>()); }}},

      {"Record", of_history([](History& h, World& w) { h.record(w); })},
      {"Rewind", of_history([](History& h, World& w) { h.rewind(w, h.first_tick()); })},
      {"Undo", of_history([](History& h, World& w) { h.undo(w); })},
      {"ReplaceInputs",
       of_history([](History& h, World&) { h.replace_inputs(h.last_tick(), {Fragile{}}); }, true)},

      {"WriteTransaction", of_shared([&](SharedWorld& shared) {
         auto tx = shared.begin<Write<Fragile, Health>>();
         tx.set(p.loner, Health{true, 1});
         tx.resource<Fragile>().number += 1;
         tx.each([](Fragile& fragile) { fragile.number += 1; });
       })},
      {"FullTransaction", of_shared([&](SharedWorld& shared) {
         auto tx = shared.begin<FullAccess>();
         tx.destroy(p.family[1]);
         tx.world().instantiate(p.prefab);
         Rules().run(tx.world());
       })},

      {"LoadBytes", {of_world([&](World& w) { load_bytes(w, p.later_save); })}},
      {"LoadJson", {of_world([&](World& w) { load_json(w, p.later_json); })}},
      {"Apply", {of_world([&](World& w) { apply(w, p.later_delta); })}},
      {"SpawnScene", {of_world([&](World& w) { spawn_scene(w, p.scene); })}},
      {"ToBytes",
       {of_world([](World& w) { static_cast<void>(to_bytes(w.snapshot(), {.compression = 1})); })}},
      {"Delta", of_history([](History& h, World& w) {
         static_cast<void>(delta(h.at(h.first_tick()), w.snapshot()));
       })},
      {"ToScene",
       {of_world([&](World& w) { static_cast<void>(to_scene(w.snapshot(), p.family)); })}},
      {"ToJson", {of_world([](World& w) { static_cast<void>(to_json(w.snapshot())); })}},
  };
}

std::vector<std::string> case_names() {
  std::vector<std::string> names;
  for (const auto& [name, one] : all_cases()) names.push_back(name);
  return names;
}

using AllOrNothing = testing::TestWithParam<std::string>;
INSTANTIATE_TEST_SUITE_P(Game, AllOrNothing, testing::ValuesIn(case_names()),
                         [](const auto& one) { return one.param; });

TEST_P(AllOrNothing, WhateverFails) {
  const Case one = all_cases().at(GetParam());
  const auto failures = [&](Fault fault) {
    return sweep(one, fault, false) + sweep(one, fault, true);
  };
  const int of_memory = failures(Fault::allocation) + failures(Fault::heap);
  const int of_copies = failures(Fault::copy);
  RecordProperty("failures", of_memory + of_copies);
  EXPECT_GT(of_memory, 0);
  EXPECT_GE(of_copies, one.copies ? 1 : 0);
}

TEST(Tick, ThatFailsLeavesAValidWorldThatCanBeRestored) {
  for (const Fault fault : {Fault::allocation, Fault::heap}) {
    Scene twin(fault, true);
    Rules().run(twin.world);
    const std::uint64_t after = twin.state();
    int allowed = 0;
    for (bool succeeded = false; !succeeded && !HasFailure(); ++allowed) {
      SCOPED_TRACE(name_of(fault, allowed));
      expect_no_leak([&] {
        Scene scene(fault, true);
        const Snapshot before = scene.world.snapshot();
        succeeded = gets_through([&] { Rules().run(scene.world); }, scene.memory, fault, allowed);
        scene.world.validate();
        scene.world.restore(before);
        Rules().run(scene.world);
        EXPECT_EQ(scene.state(), after);
      });
    }
    EXPECT_GT(allowed, 1);
  }
}

}  // namespace
}  // namespace weft::test::game
