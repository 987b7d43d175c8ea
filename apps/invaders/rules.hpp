#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "invaders/components.hpp"

namespace invaders {

using arcade::Mode;
using arcade::Pad;
using arcade::Players;
using arcade::Sound;
using weft::Commands;
using weft::Entity;
using weft::Out;
using weft::Res;

inline bool overlap(const Position& a, const Body& a_body, const Position& b, const Body& b_body) {
  const auto before = [](float start, int size, float other) {
    return start + static_cast<float>(size) <= other;
  };
  return !before(a.x, a_body.width, b.x) && !before(b.x, b_body.width, a.x) &&
         !before(a.y, a_body.height, b.y) && !before(b.y, b_body.height, a.y);
}

struct StartGame {
  void start(Res<const Pad> pad, Res<Score> score, Res<Mode> mode) const {
    if (!pad->pressed(arcade::action)) return;
    *score = {.best = score->best};
    *mode = Mode::playing;
  }
};

struct ClearField {
  void each(Entity entity, Thing /*any*/, Commands& commands) const { commands.destroy(entity); }
};

struct MeasureFleet {
  Fleet each(const Position& p, const Body& body, weft::With<Invader> /*only*/) const {
    return {1, p.x, p.x + static_cast<float>(body.width), p.y + static_cast<float>(body.height)};
  }
  Fleet reduce(const Fleet& a, const Fleet& b) const {
    return {a.count + b.count, std::min(a.left, b.left), std::max(a.right, b.right),
            std::max(a.bottom, b.bottom)};
  }
  void finish(const Fleet& measured, Res<Fleet> fleet, Res<Mode> mode) const {
    *fleet = measured;
    if (measured.bottom > cannon_top) *mode = Mode::over;
  }
};

/// Once the fleet has gone, brings a new one that starts lower, and new shields.
struct NextWave {
  std::uint8_t waited = 0;

  bool enabled(Res<const Fleet> fleet) const { return fleet->count == 0; }
  void start(weft::World& world, Res<Score> score) {
    if (score->wave != 0 && ++waited < 60) return;
    waited = 0;
    const int top = 40 + 8 * std::min<int>(score->wave++, 5);
    for (int i = 0; i < rows * columns; ++i) {
      const int row = i / columns;
      const Species& kind = species[row];
      world.spawn<Target>(at(56 + 20 * (i % columns), top + 16 * row), Body{11, 8, Side::enemy},
                          Look{kind.colour, kind.picture}, Invader{i % columns},
                          Bounty{kind.points});
    }
    world.destroy_all<Brick>();
    for (int shield = 0; shield < 4; ++shield) build_shield(world, 43 + 70 * shield);
  }

  static Position at(int x, int y) { return {static_cast<float>(x), static_cast<float>(y)}; }
  static void build_shield(weft::World& world, int x) {
    constexpr std::string_view plan =
        ".######."
        "########"
        "########"
        "########"
        "###..###"
        "##....##";
    for (int i = 0; i < std::ssize(plan); ++i) {
      if (plan[static_cast<std::size_t>(i)] != '#') continue;
      world.spawn<Target, Brick>(at(x + i % 8 * 3, static_cast<int>(shield_top) + i / 8 * 3),
                                 Body{3, 3}, Look{green});
    }
  }
};
WEFT_REFLECT(NextWave, waited);

/// The fewer they are, the faster they go. At an edge they drop and turn.
struct March {
  std::uint16_t waited = 0;
  std::uint32_t steps = 0;
  float heading = 3;
  Velocity step = {};

  bool start(Res<const Fleet> fleet, Out<Sound> sound) {
    if (fleet->count == 0 || ++waited < 2 + fleet->count / 2) return false;
    waited = 0;
    const bool at_edge = heading > 0 ? fleet->right > arcade::screen_width - 10 : fleet->left < 10;
    if (at_edge) heading = -heading;
    step = at_edge ? Velocity{0, 8} : Velocity{heading, 0};
    const auto hertz = static_cast<std::uint16_t>(98 - 8 * (steps++ % 4));
    sound.emit({hertz, hertz, 90});
    return true;
  }
  void each(Position& p, weft::With<Invader> /*only*/) const { p = {p.x + step.x, p.y + step.y}; }
};
WEFT_REFLECT(March, waited, steps, heading, step);

/// Now and then, the lowest invader of some column drops a bomb.
struct Bombard {
  void start(const weft::Query<const Position&, const Invader&>& fleet, Res<const Score> score,
             weft::Random random, Commands& commands) const {
    if (random.below(200) >= 3 + std::min<int>(score->wave, 12)) return;
    const auto column = static_cast<int>(random.below(columns));
    std::optional<Position> lowest;
    for (auto [position, invader] : fleet) {
      if (invader.column == column && (!lowest || position.y > lowest->y)) lowest = position;
    }
    if (!lowest) return;
    commands.spawn<Mover, Shot>(Position{lowest->x + 4, lowest->y + 8}, Velocity{0, 1.5F},
                                Body{3, 7, Side::enemy}, Look{0xff8a5c, "bomb"}, Lifetime{200});
  }
};

struct LaunchSaucer {
  static constexpr int every = 1200;

  void start(Res<const Fleet> fleet, weft::Random random, Commands& commands) const {
    if (fleet->count < 8) return;
    commands.spawn<Target, Mover>(Position{-16, 24}, Velocity{0.8F, 0}, Body{16, 7, Side::enemy},
                                  Look{0xff5c6c, "saucer"}, Lifetime{420},
                                  Bounty{50 * static_cast<std::uint32_t>(1 + random.below(6))});
  }
};

struct Steer {
  void each(Position& p, Cannon& cannon, Res<const Players> players, Commands& commands,
            Out<Sound> sound) const {
    const Pad* pad = &players->pads[cannon.player % players->pads.size()];
    p.x = std::clamp(p.x + 1.5F * static_cast<float>(pad->direction()), 4.0F,
                     arcade::screen_width - 17.0F);
    if (cannon.reload > 0) --cannon.reload;
    if (cannon.reload > 0 || !pad->held(arcade::action)) return;
    cannon.reload = 28;
    commands.spawn<Mover, Shot>(Position{p.x + 6, p.y - 4}, Velocity{0, -4},
                                Body{1, 5, Side::player}, Lifetime{48});
    sound.emit({1400, 300, 140});
  }
};

struct Fly {
  void each(Entity entity, Position& p, const Velocity& v, Lifetime& life,
            Commands& commands) const {
    p = {p.x + v.x, p.y + v.y};
    if (life.ticks-- == 0 || p.y > ground - 6) commands.destroy(entity);
  }
};

using Targets = weft::Query<Entity, const Position&, const Body&, weft::With<Health>>;

/// Hits all that it touches, but for its own side. Gives whether there was any.
inline bool hit_all(const Position& p, const Body& body, const Targets& targets,
                    weft::Effects<Health> hits) {
  bool hit = false;
  for (auto [target, place, size] : targets) {
    if (size.side == body.side || !overlap(p, body, place, size)) continue;
    hits.send(target, 1);
    hit = true;
  }
  return hit;
}

struct Strike {
  void each(Entity shot, const Position& p, const Body& body, weft::With<Shot> /*only*/,
            const Targets& targets, weft::Effects<Health> hits, Commands& commands) const {
    if (hit_all(p, body, targets, hits)) commands.destroy(shot);
  }
};

struct Trample {
  bool enabled(Res<const Fleet> fleet) const { return fleet->bottom > shield_top; }
  void each(const Position& p, const Body& body, weft::With<Invader> /*only*/,
            const Targets& targets, weft::Effects<Health> hits) const {
    hit_all(p, body, targets, hits);
  }
};

struct Perish {
  using After = weft::Systems<Strike, Trample>;

  void each(Entity entity, const Health& health, const Position& p, const Body& body,
            const Look& look, const Bounty* bounty, weft::Random random, Commands& commands,
            Out<Scored> scored, Out<Sound> sound) const {
    if (health.hp > 0) return;
    commands.destroy(entity);
    if (bounty != nullptr) scored.emit({bounty->points});
    if (body.side == Side::enemy) sound.emit({2500, 400, 180, true});
    if (body.side == Side::player) sound.emit({900, 60, 900, true});
    const Position middle{p.x + static_cast<float>(body.width) / 2, p.y + 3};
    for (int sparks = body.side == Side::neither ? 2 : 16; sparks > 0; --sparks) {
      const Velocity away{random.uniform(-1.0F, 1.0F), random.uniform(-1.0F, 1.0F)};
      commands.spawn<Mover>(middle, away, Look{look.colour},
                            Lifetime{static_cast<std::uint16_t>(10 + random.below(16))});
    }
  }
};

struct KeepScore {
  void start(weft::In<Scored> scored, Res<Score> score) const {
    for (const Scored& each : scored) score->points += each.points;
    score->best = std::max(score->best, score->points);
  }
};

/// A lost cannon costs one of the lives that all share, and the next comes after a moment.
struct ReplaceCannon {
  std::array<std::uint8_t, 2> waited = {};
  std::array<bool, 2> was_away = {false, true};

  void start(weft::World& world, Res<const Players> players, Res<Score> score, Res<Mode> mode) {
    std::array<Entity, 2> cannons;
    world.each([&](Entity entity, const Cannon& cannon) { cannons[cannon.player % 2U] = entity; });
    for (std::uint8_t player = 0; player < 2; ++player) {
      const bool arrives = std::exchange(was_away[player], !players->present[player]);
      if (!players->present[player]) world.destroy(cannons[player]);
      if (!players->present[player] || cannons[player]) continue;
      if (score->wave != 0 && !arrives) {
        if (waited[player]++ == 0 && score->lives > 0) --score->lives;
        if (waited[player] < 60) continue;
      }
      waited[player] = 0;
      if (score->lives == 0) {
        *mode = Mode::over;
        return;
      }
      world.destroy_all<Shot>();
      const float x = !players->networked ? 154.0F : player == 0 ? 84.0F : 224.0F;
      world.spawn<Target>(Cannon{.player = player}, Position{x, cannon_top},
                          Body{13, 8, Side::player},
                          Look{player == 0 ? green : arcade::gold, "cannon"});
    }
  }
};
WEFT_REFLECT(ReplaceCannon, waited, was_away);

using Rules =
    weft::Module<arcade::ReadPad,
                 weft::When<Mode::playing, ReplaceCannon, MeasureFleet, NextWave, March, Bombard,
                            LaunchSaucer, Steer, Fly, Strike, Trample, Perish, KeepScore>,
                 weft::When<Mode::menu, ClearField, StartGame>,
                 weft::When<Mode::over, arcade::LeaveGameOver>>;

}  // namespace invaders
