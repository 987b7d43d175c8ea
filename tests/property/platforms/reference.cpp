#include "reference.hpp"

#include <bit>
#include <cmath>
#include <span>
#include <tuple>
#include <weft/grid.hpp>

namespace weft::test::reference {

struct Position {
  float x = 0, y = 0;
};
WEFT_REFLECT(Position, x, y);

struct Velocity {
  float x = 0, y = 0;

  using Effect = float;
  static Velocity apply(const Velocity& old, std::span<const float> pushes) {
    Velocity now = old;
    for (const float push : pushes) now = {now.x * 0.97F + push, now.y * 0.99F - push};
    return now;
  }
};

/// It decays through the subnormal numbers.
struct Charge {
  float amount = 0;
};
struct Hunter {
  double meals = 0;
};
struct Height {
  double own = 0, total = 0;
};
struct Follows {};

struct Noise {
  float level = 0;
  static Noise combine(Noise a, const Noise& b) { return {a.level * 0.5F + b.level}; }
};

}  // namespace weft::test::reference

template <>
struct weft::Traits<weft::test::reference::Position> {
  static constexpr auto storage = Storage::lanes;
};
template <>
struct weft::Traits<weft::test::reference::Hunter> {
  static constexpr auto storage = Storage::sparse;
};

namespace weft::test::reference {
namespace {

constexpr float side = 300;

constexpr std::uint64_t fold(std::uint64_t digest, std::uint64_t number) {
  return std::rotl(digest ^ number, 23) * 0x9e3779b97f4a7c15U;
}

auto new_mote(Random& random) {
  return std::tuple{Position{random.uniform(0.0F, side), random.uniform(0.0F, side)},
                    Velocity{random.uniform(-2.0F, 2.0F), random.uniform(-2.0F, 2.0F)},
                    Charge{random.uniform(0.0F, 1e-34F)}};
}

struct Motes {
  static constexpr float cell_size = 4;
  static Located<2> locate(const Position& p, With<Charge> /*motes*/) { return {{p.x, p.y}}; }
};

struct Steer {
  void each(Velocity& v, const Position& p) const {
    const float dx = side / 2 - p.x;
    const float dy = side / 2 - p.y;
    const float pull = 0.3F / std::sqrt(dx * dx + dy * dy + 1);
    v = {v.x + dx * pull, v.y + dy * pull};
  }
};

struct Move {
  void each(Position& p, const Velocity& v) const { p = {p.x + v.x * 0.7F, p.y + v.y * 0.7F}; }
};

struct Decay {
  void each(Charge& charge) const { charge.amount *= 0.37F; }
};

struct Weigh {
  float energy = 0;
  [[nodiscard]] float each(const Velocity& v) const { return v.x * v.x + v.y * v.y; }
  [[nodiscard]] float reduce(float a, float b) const { return a + b; }
  void finish(float sum, Delayed<Noise> noises) {
    energy = energy * 0.9F + sum;
    for (const Noise& noise : noises) energy += noise.level;
  }
};

struct Hunt {
  void each(Hunter& hunter, const Position& p, Res<const Grid<Motes>> grid,
            Effects<Velocity> pushes, Out<Noise> noises) const {
    grid->each_within({p.x, p.y}, 4, [&](const Grid<Motes>::Entry& near) {
      pushes.send(near.entity, (near.position[0] - p.x) * 0.1F);
      hunter.meals = hunter.meals * 0.75 + static_cast<double>(near.position[1]);
    });
    noises.emit({p.y});
  }
};

struct Renew {
  void each(Entity entity, With<Charge> /*motes*/, Without<Hunter> /*spared*/, Random random,
            Commands& commands) const {
    if (random.below(200) != 0) return;
    commands.destroy(entity);
    commands.spawn(new_mote(random));
  }
};

struct Stack {
  void each(Height& height, Parent<Height> parent, Tick tick) const {
    const double below = parent.get() != nullptr ? parent.get()->total : 0;
    height.total = below * 1.1 + height.own * static_cast<double>(tick.count);
  }
};

struct Notice {
  static constexpr std::size_t budget = 700;
  std::uint64_t seen = 0;
  void each(Entity entity, Added<Charge> /*new_ones*/) { seen = fold(seen, entity.bits()); }
};

}  // namespace

DynamicSchedule make_rules(const ScheduleOptions& options) {
  DynamicSchedule rules(options);
  rules.add<Steer, Move, Decay, Weigh, RebuildGrid<Motes>, Hunt, Renew, Stack, Notice>();
  return rules;
}

void begin(World& world, const DynamicSchedule& rules, Executor& executor) {
  Random random(1);
  world.spawn_many(20'000, [&](std::size_t) { return new_mote(random); });
  Entity last = world.spawn(Height{1});
  for (int level = 0; level < 5; ++level) {
    world.set_parent(world.spawn(Height{random.uniform(0, 1)}), last);
    last = world.first_child(last);
  }
  const Entity tower = world.make_prefab(world.parent(world.parent(last)));
  for (int hunter = 0; hunter < 300; ++hunter) {
    world.link<Follows>(world.instantiate(tower, new_mote(random), Hunter{}), last);
  }
  rules.run(world, executor);
}

void go_on(World& world, const DynamicSchedule& rules, Executor& executor) {
  for (int round = 0; round < 4; ++round) {
    const Snapshot before = world.snapshot();
    world.emit(Noise{3});
    rules.run(world, executor);
    world.restore(before, round % 2 == 0 ? Ids::exact : Ids::fresh);
    world.sort<Position>([](const Position& p) { return Grid<Motes>::cell_order({p.x, p.y}); });
    for (int tick = 0; tick < 4; ++tick) rules.run(world, executor);
  }
}

std::uint64_t digest_of(const Snapshot& world) {
  std::uint64_t digest = world.resource<Notice>().seen;
  const auto add = [&](auto... numbers) {
    ((digest = fold(digest, std::bit_cast<std::uint64_t>(static_cast<double>(numbers)))), ...);
  };
  add(world.resource<Weigh>().energy);
  world.each([&](Entity entity, const Position& p, const Velocity& v, const Charge& charge) {
    add(entity.index(), entity.generation(), p.x, p.y, v.x, v.y, charge.amount);
  });
  world.each([&](const Hunter& hunter, Targets<Follows> led) { add(hunter.meals, led.size()); });
  world.each([&](const Height& height) { add(height.total); });
  return digest;
}

}  // namespace weft::test::reference
