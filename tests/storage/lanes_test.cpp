#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>
#include <weft/weft.hpp>

#include "support/layouts.hpp"

namespace weft::test {
namespace {

enum class Gear : std::uint8_t { low, high };
WEFT_REFLECT(Gear, low, high);
struct Pair {
  float x = 0, y = 0;
  bool operator==(const Pair&) const = default;
};
WEFT_REFLECT(Pair, x, y);

/// With padding, nesting and lanes of several widths, listed out of order.
template <Storage>
struct BodyIn {
  using Effect = float;
  static BodyIn apply(BodyIn body, std::span<const float> pushes) {
    for (const float push : pushes) body.at.y += push;
    return body;
  }

  Gear gear = Gear::low;
  double mass = 0;
  Pair at;
  std::array<std::int16_t, 3> cells{};
  bool operator==(const BodyIn&) const = default;
};
using Body = BodyIn<Storage::lanes>;
using PlainBody = BodyIn<Storage::table>;
WEFT_REFLECT(Body, at, gear, cells, mass);
WEFT_REFLECT(PlainBody, at, gear, cells, mass);

struct Drag {
  float factor = 1;
};
WEFT_REFLECT(Drag, factor);
struct Idle {};
using Boost = HealthIn<Storage::sparse>;

}  // namespace
}  // namespace weft::test

template <weft::Storage Kind>
struct weft::Traits<weft::test::BodyIn<Kind>> {
  static constexpr auto storage = Kind;
  static constexpr const char* name = "Body";
};
template <>
struct weft::Traits<weft::test::Drag> {
  static constexpr auto storage = Storage::lanes;
};

namespace weft::test {
namespace {

template <class B = Body>
B body(int n) {
  const auto small = static_cast<std::int16_t>(n);
  return {
      n % 2 == 0 ? Gear::low : Gear::high, n * 0.5, {static_cast<float>(n), 1}, {small, 2, small}};
}

TEST(Lanes, KeepValuesThroughStructuralChangesAndSnapshots) {
  World world = churned_world();
  const Entities entities = spawn_each(world, many, [](int n) { return body(n); });
  const Snapshot before = world.snapshot();
  for (std::size_t i = 0; i < entities.size(); i += 3) world.add(entities[i], Idle{}, Drag{2});
  for (std::size_t i = 1; i < entities.size(); i += 3) world.destroy(entities[i]);
  world.add(entities[2], body(-1));
  world.remove<Body>(entities[5]);
  world.sort<Body>([](const Body& each) { return -each.mass; });
  world.compact();
  world.validate();
  for (std::size_t i = 6; i < entities.size(); ++i) {
    ASSERT_EQ(before.value<Body>(entities[i]), body(static_cast<int>(i)));
    ASSERT_EQ(world.has<Body>(entities[i]), i % 3 != 1);
    ASSERT_TRUE(i % 3 == 1 || world.value<Body>(entities[i]) == body(static_cast<int>(i)));
  }
  EXPECT_EQ(visited<const Body&>(world).front(), entities[many - 1]);
  const Diff changes = diff<Body>(before, world.snapshot());
  EXPECT_EQ(changes.modified, Entities{entities[2]});
  EXPECT_EQ(changes.removed.size(), many / 3 + 1U);

  World unrelated;
  unrelated.restore(before);
  EXPECT_EQ(unrelated.value<Body>(unrelated.clone(entities[70])), body(70));
}

template <class B>
struct Systems {
  struct Move {
    void each(B& b, const Drag* drag, With<Gear>) const {
      b.at.x *= drag == nullptr ? 0.5F : drag->factor;
      if (b.at.x > 9) b.gear = Gear::high;
    }
  };
  struct Weigh {
    double total = 0;
    [[nodiscard]] double each(const B& b, const Gear& gear) const {
      return b.mass / (gear == Gear::low ? 3 : 7);
    }
    [[nodiscard]] double reduce(double a, double b) const { return a + b; }
    void finish(double sum) { total += sum; }
  };
  struct Push {
    void each(Entity entity, Mut<B> b, const Boost&, Effects<B> effects) const {
      if (b.read().cells[0] % 4 == 0) ++b.write().cells[1];
      effects.send(entity, 0.25F);
    }
  };
  struct Creep {
    static constexpr std::size_t budget = 101;
    void each(B& b, Entity entity, Random random) const {
      b.mass += random.uniform(0, 1) + entity.index();
    }
  };
  struct Note {
    void each(Changed<B>, B* b, Idle*) const { ++b->cells[2]; }
  };
  struct Follow {
    void each(B& b, Parent<B> parent, Lookup<B> others) const {
      if (parent.get() != nullptr)
        b.at.y += parent.get()->at.y + others.find(parent.entity())->at.x;
    }
  };
  using All = Schedule<Move, Weigh, Push, Creep, Note, Follow>;
};

template <class B>
World simulate(int count, Executor& executor) {
  World world;
  Entity last;
  for (int n = 0; n < count; ++n) {
    const Entity entity = world.spawn(body<B>(n), n % 5 == 0 ? Gear::low : Gear::high);
    if (n % 11 == 0) world.add(entity, Drag{0.9F});
    if (n % 6 == 0) world.add<Boost>(entity);
    if (n % 4 == 0) world.set_parent(entity, last);
    last = entity;
  }
  typename Systems<B>::All schedule;
  Snapshot held;
  for (int tick = 0; tick < 5; ++tick) {
    schedule.run(world, executor);
    if (tick == 3) held = world.snapshot();
  }
  world.each([&](B& b) { b.cells[0] = static_cast<std::int16_t>(b.cells[0] + count % 7); });
  world.query<B&, Without<Drag>>().each([](auto& b) { b.at.x += 1; });
  for (auto [b, drag] : world.query<B&, const Drag*>())
    b.mass += drag == nullptr ? 0 : drag->factor;
  return world;
}

TEST(Lanes, GiveEveryKindOfPassTheResultsOfATable) {
  ThreadPool pool(2);
  for (const int count : {7, many + 500}) {
    const World in_lanes = simulate<Body>(count, pool);
    const World in_table = simulate<PlainBody>(count, pool);
    ASSERT_EQ(in_lanes.count<Body>(), static_cast<std::size_t>(count));
    in_table.each(
        [&](Entity entity) { ASSERT_EQ(in_lanes.describe(entity), in_table.describe(entity)); });
    EXPECT_EQ(in_lanes.resource<Systems<Body>::Weigh>().total,
              in_table.resource<Systems<PlainBody>::Weigh>().total);
    in_lanes.validate();
  }
}

TEST(Lanes, AreWholeValuesToHooksAndReflection) {
  World world;
  spawn_each(world, 70, [](int n) { return body(n); });
  world.on_match([](Body& added) { added.mass = 99; });
  Body old;
  world.on_replace([&](Entity, const Body& was, const Body&) { old = was; }, {.on_restore = true});
  const Entity entity = world.spawn(body(3));
  world.edit(entity, "Body")["cells[2]"].set(-8);
  world.edit(entity, "Body")["at.y"].set(6);
  EXPECT_EQ(world.component(entity, "Body").text(),
            "{at: {x: 3, y: 6}, gear: high, cells: [3, 2, -8], mass: 99}");
  const Snapshot before = world.snapshot();
  world.add(entity, body(4));
  EXPECT_EQ(old, before.value<Body>(entity));
  world.restore(before);
  EXPECT_EQ(old, body(4));
}

TEST(Lanes, AreSetInTransactions) {
  World world;
  const Entities entities = spawn_each(world, 200, [](int n) { return body(n); });
  SharedWorld shared(std::move(world));
  for (int n = 0; n < 6; ++n) {
    auto tx = shared.begin<Write<Body>>();
    const Entity entity = entities[static_cast<std::size_t>(n) * 33];
    tx.set(entity, body(-n));
    EXPECT_EQ(tx.previous<Body>(entity), body(n * 33));
  }
  const auto reader = shared.begin<Read<Body>>();
  for (int n = 0; n < 200; ++n) {
    ASSERT_EQ(reader.value<Body>(entities[static_cast<std::size_t>(n)]),
              body(n % 33 == 0 && n < 198 ? -n / 33 : n));
  }
}

}  // namespace
}  // namespace weft::test
