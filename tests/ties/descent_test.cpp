#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <random>
#include <vector>
#include <weft/weft.hpp>

#include "support/expect_error.hpp"
#include "support/layouts.hpp"

namespace weft::test {
namespace {

struct Step {
  int value = 0;
};
struct Spare {};

/// Runs tasks last first, and notes the most that it was given at once.
class Backwards final : public Executor {
 public:
  [[nodiscard]] std::size_t concurrency() const override { return 4; }
  void run(std::size_t count, Task task) override {
    widest = std::max(widest, count);
    while (count-- > 0) task(count);
  }

  std::size_t widest = 0;
};

enum class Growth : std::uint8_t { families, one_scene, one_late_parent, shuffled };

template <class Sum>
Entities grow_forest(World& world, Growth growth, std::size_t count) {
  Entities entities;
  for (std::size_t i = 0; i < count; ++i) {
    entities.push_back(world.spawn(Step{static_cast<int>(i % 7) + 1}, Sum{}));
    if (growth == Growth::shuffled && i % 3 == 0) world.add(entities.back(), Spare{});
  }
  std::mt19937_64 random(count);
  if (growth == Growth::shuffled) shuffle_items(entities, random);
  if (growth == Growth::one_late_parent) std::swap(entities[90], entities[98]);
  for (std::size_t i = 1; i < count; ++i) {
    if (i % 9 != 0) world.set_parent(entities[i], entities[i - 1 - random() % (i % 9)]);
    if (i % 9 == 0 && growth == Growth::one_scene) world.set_parent(entities[i], entities[0]);
  }
  return entities;
}

template <class Sum>
void expect_sums(const World& world, const Entities& entities) {
  for (const Entity entity : entities) {
    int sum = 0;
    for (Entity at = entity; at; at = world.parent(at)) sum += world.get<Step>(at).value;
    ASSERT_EQ(world.value<Sum>(entity).value, sum);
  }
}

struct Visited {
  Entity entity;
  bool operator==(const Visited&) const = default;
};

template <class Sum>
struct Accumulate {
  void each(Sum& sum, const Step& step, Parent<Sum> parent) const {
    sum.value = step.value + (parent.get() == nullptr ? 0 : parent.get()->value);
  }
};

/// Its reduction and its events both depend on the order.
template <class Sum>
struct Report {
  float total = 0;

  float each(Entity entity, Sum& sum, const Step& step, Parent<Sum> parent,
             Out<Visited> out) const {
    Accumulate<Sum>().each(sum, step, parent);
    out.emit({entity});
    return 1.0F / static_cast<float>(sum.value);
  }
  [[nodiscard]] float reduce(float a, float b) const { return a + b; }
  void finish(float folded) { total = folded; }
};

template <class Sum>
void check_every_plan(Growth growth) {
  World world;
  const Entities entities = grow_forest<Sum>(world, growth, 5000);
  const Snapshot start = world.snapshot();
  Schedule<Report<Sum>> report;
  report.run(world);
  const Snapshot serial = world.snapshot();
  std::map<Entity, bool> seen;
  for (const Visited visited : serial.last_events<Visited>()) {
    EXPECT_TRUE(!world.parent(visited.entity) || seen[world.parent(visited.entity)]);
    EXPECT_FALSE(std::exchange(seen[visited.entity], true));
  }
  EXPECT_EQ(seen.size(), entities.size());

  Backwards backwards;
  ThreadPool pool(3);
  for (Executor* executor : {static_cast<Executor*>(&backwards), static_cast<Executor*>(&pool)}) {
    world.restore(start);
    Schedule<Accumulate<Sum>>().run(world, *executor);
    expect_sums<Sum>(world, entities);
    world.restore(start);
    report.run(world, *executor);
    expect_sums<Sum>(world, entities);
    EXPECT_TRUE(std::ranges::equal(world.last_events<Visited>(), serial.last_events<Visited>()));
    EXPECT_EQ(world.resource<Report<Sum>>().total, serial.resource<Report<Sum>>().total);
  }
  EXPECT_GT(backwards.widest, growth == Growth::shuffled ? 1U : 10U);
  EXPECT_EQ(start.value<Sum>(entities[1]).value, 0);
}

TEST(Descent, GivesTheSerialResultOnAnyExecutor) {
  for (const Growth growth :
       {Growth::families, Growth::one_scene, Growth::one_late_parent, Growth::shuffled}) {
    SCOPED_TRACE(static_cast<int>(growth));
    check_every_plan<HealthIn<Storage::table>>(growth);
    check_every_plan<HealthIn<Storage::sparse>>(growth);
  }
}

WEFT_LAYOUT_TEST(Descent, FollowsChangesToTheHierarchyAndToRows) {
  Entities entities = grow_forest<Health>(world, Growth::shuffled, 200);
  const auto check = [&] {
    world.each([](Health& sum, const Step& step, Parent<Health> parent) {
      Accumulate<Health>().each(sum, step, parent);
    });
    expect_sums<Health>(world, entities);
  };
  check();
  const Snapshot before = world.snapshot();
  world.set_parent(entities[0], entities[199]);
  check();
  world.add(entities[9], Armor{}, Frozen{});
  check();
  world.restore(before);
  check();
  world.sort<Step>([](const Step& step) { return step.value; });
  for (auto [sum, step, parent] : world.query<Health&, const Step&, Parent<Health>>()) {
    sum.value = 2 * step.value + (parent.get() == nullptr ? 0 : parent.get()->value);
  }
  world.each([](Health& sum) { sum.value /= 2; });
  expect_sums<Health>(world, entities);
}

TEST(Descent, VisitsAncestorsFirstAcrossEntitiesThatDoNotMatch) {
  World world;
  const Entity leaf = world.spawn(Step{3});
  const Entity root = world.spawn(Step{1});
  const Entity gap = world.spawn(Spare{});
  world.set_parent(gap, root);
  world.set_parent(leaf, gap);
  const Snapshot snapshot = world.snapshot();
  Entities order;
  snapshot.each([&](Entity entity, const Step&, Parent<Step> parent, Parent<Spare> tag) {
    order.push_back(entity);
    EXPECT_EQ(parent.get(), nullptr);
    EXPECT_EQ(parent.entity(), entity == leaf ? gap : Entity());
    EXPECT_EQ(tag.get() != nullptr, entity == leaf);
  });
  EXPECT_EQ(order, (Entities{root, leaf}));
}

TEST(Descent, TasksWaitForAncestorsAcrossEntitiesThatDoNotMatch) {
  World world;
  Entities gaps(2000);
  for (Entity& gap : gaps) world.set_parent(gap = world.spawn(), world.spawn(Step{}));
  for (const Entity gap : gaps) world.set_parent(world.spawn(Step{}, Spare{}), gap);
  Backwards backwards;
  std::size_t early = 0;
  world.query<Step&, Parent<Step>>().each(backwards, [&](Step& step, Parent<Step> parent) {
    const World& view = world;
    step.value = 1;
    if (parent.entity() && view.get<Step>(view.parent(parent.entity())).value == 0) ++early;
  });
  EXPECT_GT(backwards.widest, 1U);
  EXPECT_EQ(early, 0U);
}

TEST(Descent, AWriterSeesEntitiesJoinARareSet) {
  using Rare = HealthIn<Storage::sparse>;
  World world;
  Entities entities(1000);
  for (Entity& entity : entities) entity = world.spawn(Step{});
  world.add<Rare>(entities[0]);
  SharedWorld shared(std::move(world));
  const auto visits = [&] {
    int count = 0;
    shared.begin<Write<Step>>().each([&](Step&, Parent<Step>, With<Rare>) { ++count; });
    return count;
  };
  EXPECT_EQ(visits(), 1);
  shared.begin<FullAccess>().add<Rare>(entities[5]);
  EXPECT_EQ(visits(), 2);
}

using Total = HealthIn<Storage::table>;

struct Double {
  void each(Total& total) const { total.value *= 2; }
};
struct CopyParent {
  void each(Step& step, Parent<Total> parent) const {
    step.value = parent.get() == nullptr ? -1 : parent.get()->value;
  }
};

TEST(Descent, ComesAfterAllOfAnEarlierSystemsWrites) {
  World world;
  const Entity child = world.spawn(Step{}, Total{1});
  world.spawn_many(many, [](std::size_t) { return std::tuple(Step{}, Total{1}); });
  world.set_parent(child, world.spawn(Step{}, Total{21}));
  Schedule<Double, CopyParent>().run(world);
  EXPECT_EQ(world.get<Step>(child).value, 42);
}

struct FewAtATime {
  static constexpr std::size_t budget = 2;
  Entities order;
  void each(Entity entity, const Step&, Parent<Step>) { order.push_back(entity); }
};
struct OnChange {
  Entities order;
  void each(Entity entity, Changed<Total>, Parent<Step>) { order.push_back(entity); }
};

TEST(Descent, WorksWithBudgetsAndChangeFilters) {
  World world;
  Entities chain;
  for (int i = 0; i < 5; ++i) {
    chain.insert(chain.begin(), world.spawn(Step{1}, Total{}));
    if (i != 0) world.set_parent(chain[1], chain[0]);
  }
  Schedule<FewAtATime, OnChange> schedule;
  for (int tick = 0; tick < 3; ++tick) schedule.run(world);
  EXPECT_EQ(world.resource<FewAtATime>().order, chain);
  EXPECT_EQ(std::exchange(world.resource<OnChange>().order, {}), chain);

  world.add(chain[2], Spare{});
  Watcher watcher = world.watch<Total>();
  world.each([](Total&, Parent<Total>, Without<Spare>) {});
  schedule.run(world);
  chain.erase(chain.begin() + 2);
  EXPECT_EQ(world.resource<OnChange>().order, chain);
  for (const Entity entity : chain) EXPECT_EQ(watcher.poll(), (Change{entity, Change::modified}));
}

TEST(Descent, GuardsWhatItReads) {
  World world;
  const Entity root = world.spawn(Step{}, Total{7});
  world.set_parent(world.spawn(Step{}, Total{}), root);
  expect_error([&] { world.each([&](Parent<Total>) { world.get<Total>(root).value = 1; }); },
               "only reads it");
  std::vector<int> seen;
  world.each([&](Total& total, Query<const Step&, Parent<Total>> others) {  // NOLINT(*-value-param)
    total.value = 0;
    others.each([&](Parent<Total> parent) {
      if (parent.get() != nullptr) seen.push_back(parent.get()->value);
    });
  });
  EXPECT_EQ(seen, (std::vector{7, 7}));
}

TEST(Descent, RunsInATransactionThatOnlyWrites) {
  World world;
  const Entities entities = grow_forest<Total>(world, Growth::shuffled, 100);
  SharedWorld shared(std::move(world));
  for (const std::size_t parent : {50U, 99U}) {
    shared.begin<FullAccess>().set_parent(entities[0], entities[parent]);
    shared.begin<Read<Step>, Write<Total>>().each(
        [](Total& sum, const Step& step, Parent<Total> above) {
          Accumulate<Total>().each(sum, step, above);
        });
    expect_sums<Total>(World(shared.snapshot()), entities);
  }
}

}  // namespace
}  // namespace weft::test
