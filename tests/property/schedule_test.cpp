#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <random>
#include <vector>

#include "property/schedule_catalogue.hpp"
#include "property/steps.hpp"
#include "support/churned_world.hpp"
#include "support/shuffle.hpp"

namespace weft::test::catalogue {
namespace {

template <class... Items>
constexpr std::array<void (*)(DynamicSchedule&), sizeof...(Items)> adders_of = {
    [](DynamicSchedule& schedule) { schedule.add<Items>(); }...};

/// The first `modelled` of them are also in `Model::run`, in this order.
constexpr auto adders =
    adders_of<Warm, Conduct, Discharge, Radiate, Copy, Nudge, Follow, Zap, Mark, Decay, Jitter,
              SumHeat, SumRare, SumNew, Spread, Sift, Crawl, Peek, Shout, Announce, Listen, Breed,
              Gust, Tally, Turn, When<Phase::night, Cool>, Dream, Stir, Scan, Polish, Glance, Mimic,
              Remember, Arrange>;
constexpr std::size_t modelled = 9;
constexpr std::uint64_t ticks = 4;

struct Scenario {
  std::vector<std::size_t> systems;
  std::uint64_t seed;

  [[nodiscard]] DynamicSchedule schedule(bool fuse) const {
    DynamicSchedule result({.fuse = fuse, .wide_vectors = fuse});
    for (const std::size_t system : systems) adders.at(system)(result);
    return result;
  }

  [[nodiscard]] World world() const {
    std::mt19937_64 random(seed);
    World result = seed % 4 == 0 ? churned_world() : World();
    std::vector<Entity> entities;
    const auto spawn = [&](Number count, auto make) {
      for (; count > 0; --count) entities.push_back(result.spawn(make()));
    };
    spawn(4000 + random() % 400, [&] { return std::tuple{Heat{random()}, Charge{random()}}; });
    spawn(random() % 300, [&] { return std::tuple{Heat{random()}, Marked{}}; });
    spawn(random() % 3, [&] { return Charge{random()}; });
    spawn(random() % 300, [&] { return std::tuple{Heat{random()}, Bulk{random()}}; });
    for (int link = 0; link < 600; ++link) {
      const Entity target = entities[random() % entities.size()];
      entities.push_back(result.spawn(Heat{random()}, Charge{random()}, Link{target}));
    }
    for (Number count = random() % 1400; count > 0; --count) {
      const Entity entity = entities[random() % entities.size()];
      result.add(entity, Rare{random()});
    }
    result.set_resource(Ledger{seed});
    result.set_resource(Phase::night);
    return result;
  }
};

Scenario random_scenario(std::size_t choices) {
  const auto drawn = *rc::gen::container<std::vector<std::size_t>>(
      rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, choices)));
  Scenario scenario{{}, *rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<Number>()))};
  for (const std::size_t system : drawn) {
    if (std::ranges::count(scenario.systems, system) == 0) scenario.systems.push_back(system);
  }
  return scenario;
}

template <class T, class Source>
Number digest_column(const Source& source) {
  Number digest = 0;
  source.each([&](Entity entity, const T& component) {
    digest = blend(blend(digest, entity.bits()), component.value);
  });
  return digest;
}

template <class Source>
std::vector<Number> digest(const Source& source) {
  Number events = 0;
  for (const Ping ping : source.template last_events<Ping>()) events = blend(events, ping.value);
  for (const Total sum : source.template last_events<Total>()) events = blend(events, sum.value);
  return {digest_column<Heat>(source),
          digest_column<Charge>(source),
          digest_column<Rare>(source),
          digest_column<Bulk>(source),
          source.template resource<Ledger>().value,
          events};
}

/// What a program does between ticks, which must not leave a plan with stale pointers.
void meddle(World& world, std::uint64_t seed) {
  Random random(seed + world.tick_count());
  Entity entity;
  world.each([&](const Link& link) { entity = link.target; });
  const int choice = random.below(8);
  if (choice == 0) world.destroy(entity);
  if (choice == 1) world.add(entity, Bulk{}, Marked{});
  if (choice == 2) world.add(entity, Heat{}, Rare{});
  if (choice == 3) world.each([](Charge& charge, With<Link>) { ++charge.value; });
  if (choice == 4) world.emit(Ping{seed});
}

void check_plans(const Scenario& scenario, ThreadPool& pool) {
  const DynamicSchedule plain = scenario.schedule(false);
  const DynamicSchedule fused = scenario.schedule(true);
  RC_LOG() << fused.explain();
  World serial = scenario.world();
  const Snapshot start = serial.snapshot();
  std::vector<std::vector<Number>> expected{digest(serial)};
  for (std::uint64_t tick = 0; tick < ticks; ++tick) {
    meddle(serial, scenario.seed);
    plain.run(serial);
    expected.push_back(digest(serial));
  }

  ShuffledExecutor shuffled(scenario.seed, 2 + scenario.seed % 7);
  const auto check = [&](const DynamicSchedule& schedule, Executor* executor, bool hold) {
    World world(start);
    const auto step = [&] {
      meddle(world, scenario.seed);
      if (scenario.seed % 11 == world.tick_count()) world.compact();
      executor != nullptr ? schedule.run(world, *executor) : schedule.run(world);
      RC_ASSERT(digest(world) == expected[world.tick_count()]);
    };
    std::vector<Snapshot> held;
    while (world.tick_count() < ticks) {
      if (hold) held.push_back(world.snapshot());
      step();
    }
    if (hold) {
      world.restore(held[1 + scenario.seed % (ticks - 1)]);
      step();
    }
    for (const Snapshot& past : held) RC_ASSERT(digest(past) == expected[past.tick_count()]);
    world.validate();
  };
  check(fused, nullptr, scenario.seed % 2 == 0);
  check(fused, &shuffled, scenario.seed % 2 == 1);
  check(scenario.seed % 3 == 0 ? plain : fused, &pool, true);
}

/// Rows in a map, and systems as loops. Only the order of effects is borrowed from the world.
class Model {
 public:
  explicit Model(const World& world) : rows_(rows_of(world)) {}

  [[nodiscard]] bool matches(const World& world) const { return rows_ == rows_of(world); }

  void run(std::size_t system, std::uint64_t tick, const std::vector<Entity>& linked) {
    std::map<Entity, Number> copied;
    std::map<Entity, std::vector<Number>> effects;
    for (const Entity entity : linked) {
      const Row& row = rows_.at(entity);
      if (system == 4 && rows_.at(row.link).heat) copied[entity] = *rows_.at(row.link).heat;
      if (system == 7 && *row.heat % 3 == 0) effects[row.link].push_back(*row.heat);
    }
    for (auto& [entity, row] : rows_) {
      if (row.heat) update(system, tick, row);
    }
    for (const auto& [entity, heat] : copied) {
      write(rows_.at(entity), blend(*rows_.at(entity).heat, heat));
    }
    for (const auto& [entity, sent] : effects) {
      std::optional<Number>& charge = rows_.at(entity).charge;
      if (charge) charge = Charge::apply({*charge}, sent).value;
    }
    for (const Entity entity : linked) {
      if (system == 4) rows_.at(entity).changed = true;
    }
  }

 private:
  struct Row {
    std::optional<Number> heat, charge, rare;
    Entity link;
    bool marked = false;
    bool changed = true;

    bool operator==(const Row& other) const {
      return std::tie(heat, charge, rare, marked) ==
             std::tie(other.heat, other.charge, other.rare, other.marked);
    }
  };

  static std::map<Entity, Row> rows_of(const World& world) {
    std::map<Entity, Row> rows;
    world.each([&](Entity entity, const Heat* heat, const Charge* charge, const Rare* rare,
                   const Link* link, const Marked* marked) {
      Row& row = rows[entity];
      if (heat != nullptr) row.heat = heat->value;
      if (charge != nullptr) row.charge = charge->value;
      if (rare != nullptr) row.rare = rare->value;
      if (link != nullptr) row.link = link->target;
      row.marked = marked != nullptr;
    });
    return rows;
  }

  static void write(Row& row, Number heat) {
    row.heat = heat;
    row.changed = true;
  }

  static void update(std::size_t system, std::uint64_t tick, Row& row) {
    const Number heat = *row.heat;
    if (system == 0) write(row, blend(heat, 1));
    if (system == 1 && row.charge) row.charge = blend(*row.charge, heat);
    if (system == 2 && tick % 2 == 0 && !row.marked)
      write(row, blend(heat, row.charge.value_or(7)));
    if (system == 3 && row.rare) row.rare = blend(*row.rare, heat);
    if (system == 5 && heat % 5 == 0) write(row, heat + 11);
    if (system == 6 && std::exchange(row.changed, false) && row.charge) {
      row.charge = blend(*row.charge, 3);
    }
    if (system == 8 && heat % 31 <= 1) row.marked = heat % 31 == 0;
  }

  std::map<Entity, Row> rows_;
};

void check_model(const Scenario& scenario) {
  World world = scenario.world();
  Model model(world);
  DynamicSchedule schedule = scenario.schedule(true);
  RC_LOG() << schedule.explain();
  ShuffledExecutor shuffled(scenario.seed);

  World twin(world.snapshot());
  DynamicSchedule watched = scenario.schedule(false);
  std::size_t turn = 0;
  watched.on_checkpoint([&](const Checkpoint& at) {
    if (at.after) return;
    std::vector<Entity> linked;
    at.world.each([&](Entity entity, With<Link>) { linked.push_back(entity); });
    model.run(scenario.systems[turn++ % scenario.systems.size()], at.world.tick_count(), linked);
  });
  for (std::uint64_t tick = 0; tick < ticks; ++tick) {
    watched.run(twin);
    schedule.run(world, shuffled);
  }
  RC_ASSERT(model.matches(twin));
  RC_ASSERT(model.matches(world));
}

TEST(SchedulePlans, AllGiveTheSerialResult) {
  ThreadPool pool(3);
  expect_property(24, 40, [&] { check_plans(random_scenario(adders.size()), pool); });
}

TEST(SchedulePlans, FollowANaiveModel) {
  expect_property(10, 20, [] { check_model(random_scenario(modelled)); });
}

}  // namespace
}  // namespace weft::test::catalogue
