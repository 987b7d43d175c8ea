// A small game with a part in every role that a save has. The fixtures were saved from it, so its
// types and its rules must stay as they are.
#pragma once

#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <vector>
#include <weft/persist.hpp>

#include "support/settings.hpp"

namespace weft::test::game {

struct Position {
  float x = 0, y = 0;
};
WEFT_REFLECT(Position, x, y);

/// In lanes.
struct Velocity {
  float x = 0, y = 0;
};
WEFT_REFLECT(Velocity, x, y);

/// It has padding.
struct Health {
  bool shielded = false;
  std::int64_t hp = 100;

  using Effect = int;
  static Health apply(const Health& health, std::span<const int> hits) {
    return {health.shielded, health.hp - std::accumulate(hits.begin(), hits.end(), 0)};
  }
};
WEFT_REFLECT(Health, shielded, hp);

enum class Mood : std::uint8_t { calm, angry };
WEFT_REFLECT(Mood, calm, angry);

struct Diary {
  std::vector<std::string> lines;
  std::optional<Entity> about;
  Mood mood = Mood::calm;
};
WEFT_REFLECT(Diary, lines, about, mood);

struct Frozen {};
WEFT_REFLECT(Frozen);

/// Sparse, like `Marked`.
struct Burning {
  std::uint16_t ticks = 0;
};
WEFT_REFLECT(Burning, ticks);

struct Marked {};
WEFT_REFLECT(Marked);

/// With a shared index.
struct Team {
  std::int32_t number = 0;
};
WEFT_REFLECT(Team, number);

/// Relations.
struct Owes {
  std::string what;
};
WEFT_REFLECT(Owes, what);
struct TiedTo {};
WEFT_REFLECT(TiedTo);

/// Events.
struct Key {
  std::int32_t code = 0;
};
WEFT_REFLECT(Key, code);
struct Echo {
  std::string word;
};
WEFT_REFLECT(Echo, word);

/// A resource.
struct Weather {
  double wind = 0;
};
WEFT_REFLECT(Weather, wind);

}  // namespace weft::test::game

template <>
struct weft::Traits<weft::test::game::Velocity> {
  static constexpr auto storage = Storage::lanes;
};
template <>
struct weft::Traits<weft::test::game::Burning> {
  static constexpr auto storage = Storage::sparse;
};
template <>
struct weft::Traits<weft::test::game::Marked> {
  static constexpr auto storage = Storage::sparse;
};
template <>
struct weft::Traits<weft::test::game::Team> {
  static constexpr auto index = Index::shared;
};
template <>
struct weft::Traits<weft::test::game::TiedTo> {
  static constexpr auto on_target_death = TargetDeath::destroy_source;
};

namespace weft::test::game {

/// Folds in numbers so that their order shows.
constexpr std::uint64_t fold(std::uint64_t digest, std::uint64_t number) {
  return (digest ^ number) * 0x100000001b3U + 1;
}

struct Move {
  void each(Position& p, const Velocity& v, Without<Frozen> /*frozen*/) const {
    p = {p.x + v.x, p.y + v.y};
  }
};

struct Burn {
  void each(Entity entity, Burning& burning, Random random, Effects<Health> hits,
            Commands& commands) const {
    hits.send(entity, static_cast<int>(random.below(5)));
    if (burning.ticks-- == 0) commands.remove<Burning>(entity);
  }
};

struct Listen {
  std::uint64_t digest = 0;
  void start(In<Key> keys, Delayed<Echo> echoes, Out<Echo> out) {
    for (const Echo& echo : echoes) digest = fold(digest, echo.word.size());
    for (const Key& key : keys) out.emit({std::string(static_cast<std::size_t>(key.code), 'e')});
  }
};
WEFT_REFLECT(Listen, digest);

struct NoteMoves {
  static constexpr int every = 2;
  std::uint64_t digest = 0;
  void init() { digest = fold(digest, 1); }
  void each(Entity entity, Changed<Position> /*moved*/) { digest = fold(digest, entity.bits()); }
};
WEFT_REFLECT(NoteMoves, digest);

struct NoteFires {
  static constexpr int every = 3;
  std::uint64_t digest = 0;
  void each(Entity entity, Added<Burning> /*lit*/) { digest = fold(digest, entity.bits()); }
};
WEFT_REFLECT(NoteFires, digest);

/// It has no state, but a cursor and a memory of what it has seen.
struct Triage {
  static constexpr std::size_t budget = 3;
  void each(Entity entity, Changed<Health> /*hurt*/, Commands& commands) const {
    commands.add<Marked>(entity);
  }
};

using Rules = Schedule<Move, Burn, Listen, NoteMoves, NoteFires, Triage>;

/// It meets the types in another order than a game does.
inline World knowing_world(const WorldOptions& options = {}) {
  World world(options);
  world.declare<NoteFires, NoteMoves, Listen, Weather, Echo, Key, TiedTo, Owes, Team, Marked,
                Burning, Frozen, Diary, Health, Velocity, Position>();
  return world;
}

/// One change or one tick, which the number chooses.
void play(World& world, std::uint64_t number);

/// A world after that many of them.
World played_world(std::uint64_t seed, std::uint64_t steps);

/// All that can be seen of a world through its ordinary members, in the order of passes.
std::string observe(const Snapshot& world);

}  // namespace weft::test::game
