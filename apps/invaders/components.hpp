#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <string>

#include "arcade/game.hpp"

namespace invaders {

inline constexpr float ground = 226;
inline constexpr float cannon_top = 216;
inline constexpr float shield_top = 186;
inline constexpr int columns = 11;
inline constexpr int rows = 5;

/// Of the top left corner, in pixels.
struct Position {
  float x = 0, y = 0;
};
WEFT_REFLECT(Position, x, y);

/// In pixels a tick.
struct Velocity {
  float x = 0, y = 0;
};
WEFT_REFLECT(Velocity, x, y);

enum class Side : std::uint8_t { neither, player, enemy };
WEFT_REFLECT(Side, neither, player, enemy);

struct Body {
  std::uint8_t width = 1, height = 1;
  Side side = Side::neither;
};
WEFT_REFLECT(Body, width, height, side);

/// With no picture, it is its body's box.
struct Look {
  arcade::Colour colour = arcade::white;
  std::string picture = {};
};
WEFT_REFLECT(Look, colour, picture);

/// Hits are effects, so any number of shots may land in one tick, from any thread.
struct Health {
  std::int16_t hp = 1;

  using Effect = int;
  static Health apply(const Health& health, std::span<const int> hits) {
    return {static_cast<std::int16_t>(health.hp - std::accumulate(hits.begin(), hits.end(), 0))};
  }
};
WEFT_REFLECT(Health, hp);

struct Bounty {
  std::uint32_t points = 0;
};
WEFT_REFLECT(Bounty, points);

struct Invader {
  int column = 0;
};
WEFT_REFLECT(Invader, column);

struct Cannon {
  std::uint8_t reload = 0;  ///< Ticks until it can fire.
  std::uint8_t player = 0;
};
WEFT_REFLECT(Cannon, reload, player);

struct Shot {};
WEFT_REFLECT(Shot);

struct Brick {};
WEFT_REFLECT(Brick);

struct Lifetime {
  std::uint16_t ticks = 0;
};
WEFT_REFLECT(Lifetime, ticks);

using Thing = weft::Archetype<Position, Body, Look>;
using Target = weft::Archetype<Thing, Health>;
using Mover = weft::Archetype<Thing, Velocity, Lifetime>;

/// A resource, like `Fleet`.
struct Score {
  std::uint32_t points = 0, best = 0;
  std::uint8_t lives = 3;
  std::uint16_t wave = 0;
};
WEFT_REFLECT(Score, points, best, lives, wave);

/// The box around the invaders.
struct Fleet {
  int count = 0;
  float left = 0, right = 0, bottom = 0;
};
WEFT_REFLECT(Fleet, count, left, right, bottom);

/// An event. A tick's are summed.
struct Scored {
  std::uint32_t points = 0;
  static Scored combine(Scored a, const Scored& b) { return {a.points + b.points}; }
};
WEFT_REFLECT(Scored, points);

inline constexpr arcade::Colour green = 0x5cf28a;

struct Species {
  const char* picture;
  arcade::Colour colour;
  std::uint32_t points;
};
/// By row.
inline constexpr Species species[rows] = {{"jelly", 0xff6ad5, 30},
                                          {"beetle", 0xb08cff, 20},
                                          {"beetle", 0x6ab4ff, 20},
                                          {"moth", 0x5ce1e6, 10},
                                          {"moth", 0xffd35c, 10}};

extern const arcade::Game game;

}  // namespace invaders
