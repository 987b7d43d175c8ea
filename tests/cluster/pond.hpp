// A simulation that leans on all that a cluster must carry between ranks.
#pragma once

#include <cmath>
#include <string>
#include <vector>
#include <weft/cluster.hpp>
#include <weft/grid.hpp>

namespace pond {

using weft::Commands;
using weft::Entity;
using weft::Res;

inline constexpr float reach = 2;

struct Position {
  float x = 0, y = 0;
};
WEFT_REFLECT(Position, x, y);

/// Its effects give another result in another order.
struct Speed {
  float x = 0, y = 0;

  struct Effect {
    float x = 0, y = 0;
  };
  static Speed apply(Speed speed, std::span<const Effect> pushes) {
    for (const Effect& push : pushes) speed = {speed.x * 0.99F + push.x, speed.y * 0.9F + push.y};
    return speed;
  }
};
WEFT_REFLECT(Speed, x, y);
WEFT_REFLECT(Speed::Effect, x, y);

struct Mailbox {
  std::vector<Entity> senders;

  using Effect = Entity;
  static Mailbox apply(Mailbox box, std::span<const Entity> letters) {
    box.senders.assign(letters.begin(), letters.end());
    return box;
  }
};
WEFT_REFLECT(Mailbox, senders);

/// Any other fish, however far, and alive or not.
struct PenFriend {
  Entity fish;
  std::string note = {};
};
WEFT_REFLECT(PenFriend, fish, note);

/// Unique. It passes to a new fish in every tick.
struct Crown {
  int number = 0;
};
WEFT_REFLECT(Crown, number);

struct Tired {};
WEFT_REFLECT(Tired);

struct Died {
  Entity fish;
};
WEFT_REFLECT(Died, fish);

struct Births {
  int count = 0;
  static Births combine(Births a, const Births& b) { return {a.count + b.count}; }
};
WEFT_REFLECT(Births, count);

struct Census {
  int fish = 0, deaths = 0, births = 0, letters = 0;
  Entity last_dead = {};
  Entity fry = {};      ///< A prefab.
  Entity current = {};  ///< It has no position.
  Entity rock = {};     ///< It is disabled.
};
WEFT_REFLECT(Census, fish, deaths, births, letters, last_dead, fry, current, rock);

}  // namespace pond

template <>
struct weft::Traits<pond::Crown> {
  static constexpr auto index = Index::unique;
};
template <>
struct weft::Traits<pond::Tired> {
  static constexpr auto storage = Storage::sparse;
};
template <>
struct weft::Traits<pond::Position> {
  static constexpr auto storage = Storage::lanes;
};

namespace pond {

struct Fish {
  static constexpr float cell_size = 1;
  static weft::Located<2> locate(const Position& p) { return {{p.x, p.y}}; }
};
using Grid = weft::Grid<Fish>;

/// It comes before the grid, so ghosts from the tick's start would be out of date.
struct Swim {
  void each(Position& p, Speed& speed, weft::Random random) const {
    speed.x = speed.x * 0.9F + random.uniform(-0.2F, 0.2F);
    p = {p.x + speed.x + (random.below(500) == 0 ? 30.0F : 0.0F), p.y + speed.y};
  }
};

struct Jostle {
  void each(Entity self, const Position& p, Res<const Grid> grid, weft::Lookup<Speed> speeds,
            weft::Effects<Speed> pushes) const {
    grid->each_partner(self, {p.x, p.y}, reach, [&](const Grid::Entry& other) {
      const float push = 0.01F * (other.position[0] - p.x) + 0.01F * speeds.find(other.entity)->x;
      pushes.send(other.entity, {push, 0.01F * (other.position[1] - p.y)});
      pushes.send(self, {-push, 0});
    });
  }
};

struct Feel {
  void each(Speed& speed, const Position& p, Res<const Census> census,
            weft::Lookup<Crown> crowns) const {
    const auto pull = [&](Entity entity) {
      return 0.001F * static_cast<float>(crowns.find(entity)->number);
    };
    speed.y += pull(census->current) + (std::abs(p.x - 50) < reach ? pull(census->rock) : 0);
  }
};

struct Succeed {
  void each(Entity self, const Position& p, const Crown& crown, weft::Random random,
            Commands& commands) const {
    commands.destroy(self);
    commands.spawn(Position{p.x + random.uniform(-3.0F, 3.0F), p.y}, Speed{}, crown);
  }
};

struct Write {
  void each(Entity self, const PenFriend& pen, weft::Random random,
            weft::Effects<Mailbox> post) const {
    if (random.below(4) == 0) post.send(pen.fish, self);
  }
};

struct Hunt {
  void each(Entity self, const Position& p, Res<const Grid> grid, weft::Random random,
            Commands& commands, weft::Out<Died> died) const {
    Entity first;
    grid->each_within({p.x, p.y}, reach, [&](const Grid::Entry& other) {
      if (!first && other.entity != self) first = other.entity;
    });
    if (!first) return;
    const int luck = random.below(150);
    if (luck == 0) commands.destroy(first);
    if (luck == 0) died.emit({first});
    if (luck < 10) commands.add(first, Tired{});
  }
};

/// Twins, which are alike but for their ids.
struct Breed {
  void each(Entity self, const Position& p, const PenFriend& pen, weft::With<Tired> /*only*/,
            Res<const Census> census, weft::Random random, Commands& commands,
            weft::Out<Births> births) const {
    commands.remove<Tired>(self);
    if (random.below(18) != 0) return;
    for (int twin = 0; twin < 2; ++twin)
      commands.instantiate(census->fry, p, PenFriend{pen.fish, "fry"});
    births.emit({2});
  }
};

struct Count {
  Census each(const Mailbox& box) const {
    return {.fish = 1, .letters = static_cast<int>(box.senders.size())};
  }
  Census reduce(const Census& a, const Census& b) const {
    return {.fish = a.fish + b.fish, .letters = a.letters + b.letters};
  }
  void finish(const Census& counted, weft::In<Died> died, weft::In<Births> births,
              Res<Census> census, weft::Random random, Commands& commands) const {
    census->fish = counted.fish;
    census->letters = counted.letters;
    census->deaths += static_cast<int>(died.size());
    for (const Births& some : births) census->births += some.count;
    if (died.empty()) return;
    census->last_dead = died.back().fish;
    commands.spawn(Position{random.uniform(0.0F, 100.0F), 0}, Speed{}, Mailbox{},
                   PenFriend{died.front().fish});
  }
};

using Rules =
    weft::Schedule<Swim, weft::RebuildGrid<Fish>, Jostle, Feel, Write, Hunt, Breed, Succeed, Count>;

inline void declare(weft::World& world) {
  world.declare<Position, Speed, Mailbox, PenFriend, Crown, Tired, Died, Births, Census>();
}

inline void stock(weft::World& world) {
  weft::Random random(4);
  std::vector<Entity> all;
  all.reserve(900);
  for (int i = 0; i < 900; ++i) {
    all.push_back(world.spawn(Position{random.uniform(0.0F, 100.0F), random.uniform(0.0F, 12.0F)},
                              Speed{}, Mailbox{}));
  }
  for (const Entity fish : all) world.add(fish, PenFriend{all[random.below(all.size())], "old"});
  for (int number = 0; number < 50; ++number) {
    world.spawn(Position{static_cast<float>(2 * number), 6}, Speed{}, Crown{number});
  }
  world.spawn(Position{std::nanf(""), 0}, Speed{}, Mailbox{});
  world.set_resource(Census{.fry = world.spawn(weft::Prefab{}, Speed{0.1F, 0}, Mailbox{}),
                            .current = world.spawn(Mailbox{}, Crown{-1}),
                            .rock = world.spawn(Position{50, 1}, weft::Disabled{}, Crown{-2})});
}

inline weft::Axis axis() {
  return {[](const Position& p) { return p.x; }, reach};
}

}  // namespace pond
