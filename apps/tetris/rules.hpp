#pragma once

#include <span>
#include <utility>
#include <vector>

#include "tetris/components.hpp"

namespace tetris {

using arcade::Mode;
using arcade::Pad;
using arcade::Sound;
using weft::Commands;
using weft::Entity;
using weft::Out;
using weft::Res;

struct ClearField {
  void each(Entity entity, weft::With<Paint> /*any*/, Commands& commands) const {
    commands.destroy(entity);
  }
};

struct MeasureWell {
  Well each(const Cell& cell) const {
    Well well;
    well.fill(cell);
    return well;
  }
  Well reduce(Well a, const Well& b) const {
    for (std::size_t y = 0; y < a.rows.size(); ++y) a.rows[y] |= b.rows[y];
    return a;
  }
  void finish(const Well& measured, Res<Well> well) const { *well = measured; }
};

/// Full rows flash for a moment. Then they go, and what was above them comes down.
struct ClearLines {
  std::uint8_t flashed = 0;

  bool enabled(Res<const Well> well) const { return well->full_rows() != 0; }
  bool start(Res<const Well> well, Res<const Score> score, Out<Scored> scored, Out<Sound> sound) {
    const auto lines = static_cast<std::uint32_t>(well->full_rows());
    if (flashed++ == 0) sound.emit({400, static_cast<std::uint16_t>(600 + 300 * lines), 300});
    if (flashed < 20) return false;
    flashed = 0;
    constexpr std::uint32_t worth[] = {0, 100, 300, 500, 800};
    scored.emit({worth[std::min(lines, 4U)] * score->level(), lines});
    return true;
  }
  void each(Entity block, Cell& cell, Res<const Well> well, Commands& commands) const {
    if (well->row(cell.y) == Well::full_row) commands.destroy(block);
    cell = cell.moved(0, well->full_rows(cell.y + 1));
  }
};
WEFT_REFLECT(ClearLines, flashed);

template <class Kind>
Entity spawn_piece(weft::World& world) {
  return world.spawn<Piece<Kind>>(Kind::shape, Kind::paint);
}

/// Puts the next piece in play, and draws another from a bag that has each kind once.
struct Deal {
  std::vector<std::uint8_t> bag;
  Entity next;

  bool enabled(Res<const Well> well) const { return well->full_rows() == 0; }
  void start(weft::World& world, weft::Random random, Res<const Well> well, Res<Mode> mode) {
    if (world.count<Falling>() != 0) return;
    if (!world.has<Shape>(next)) {
      bag.clear();
      next = draw(world, random);
    }
    const Entity piece = std::exchange(next, draw(world, random));
    const Shape shape = world.value<Shape>(piece);
    const Cell corner = Cell().moved((well_width - shape.size) / 2, 0);
    world.add(piece, Falling{corner});
    if (!well->fits(shape, corner)) *mode = Mode::over;
  }

  Entity draw(weft::World& world, weft::Random& random) {
    constexpr std::array kinds = {spawn_piece<I>, spawn_piece<O>, spawn_piece<T>, spawn_piece<S>,
                                  spawn_piece<Z>, spawn_piece<J>, spawn_piece<L>};
    if (bag.empty()) bag = {0, 1, 2, 3, 4, 5, 6};
    std::swap(bag[random.below(bag.size())], bag.back());
    const std::size_t kind = bag.back() % kinds.size();
    bag.pop_back();
    return kinds[kind](world);
  }
};
WEFT_REFLECT(Deal, bag, next);

/// A held direction repeats, after a moment.
struct Shift {
  std::uint8_t held = 0;

  bool start(Res<const Pad> pad) {
    const bool fresh = pad->pressed(arcade::left) || pad->pressed(arcade::right);
    held = fresh || pad->direction() == 0 ? 0 : held == 11 ? 10 : held + 1;
    return fresh || held == 10;
  }
  void each(const Shape& shape, Falling& falling, Res<const Pad> pad, Res<const Well> well) const {
    const Cell corner = falling.corner.moved(pad->direction(), 0);
    if (well->fits(shape, corner)) falling.corner = corner;
  }
};
WEFT_REFLECT(Shift, held);

/// A piece that cannot turn where it is gets nudged aside, or up.
struct Turn {
  void each(Shape& shape, Falling& falling, const I* is_long, Res<const Pad> pad,
            Res<const Well> well, Out<Sound> sound) const {
    if (!pad->pressed(arcade::up) && !pad->pressed(arcade::other)) return;
    constexpr Cell nudges[] = {{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {-2, 0}, {2, 0}, {0, -2}};
    const Shape turned = shape.turned(pad->pressed(arcade::up) ? 1 : 3);
    for (const Cell nudge : std::span(nudges).first(is_long != nullptr ? 7 : 4)) {
      if (!well->fits(turned, falling.corner.moved(nudge.x, nudge.y))) continue;
      shape = turned;
      falling.corner = falling.corner.moved(nudge.x, nudge.y);
      sound.emit({700, 900, 40});
      return;
    }
  }
};

inline constexpr std::uint8_t ticks_to_settle = 30;

/// A soft drop scores one point a row, and a hard drop two.
struct Fall {
  static unsigned ticks_a_row(std::uint32_t level) {
    constexpr unsigned by_level[] = {48, 40, 33, 27, 22, 17, 13, 10, 8, 6, 5, 4, 3};
    return level <= std::size(by_level) ? by_level[level - 1] : 2;
  }

  void each(const Shape& shape, Falling& falling, Res<const Pad> pad, Res<const Well> well,
            Res<const Score> score, Out<Scored> scored) const {
    const Cell landing = well->landing(shape, falling.corner);
    const bool soft = pad->held(arcade::down);
    if (pad->pressed(arcade::action)) {
      scored.emit({2 * static_cast<std::uint32_t>(landing.y - falling.corner.y)});
      falling = {landing, 0, ticks_to_settle};
    } else if (landing.y == falling.corner.y) {
      ++falling.rested;
    } else if (++falling.waited >= (soft ? 2 : ticks_a_row(score->level()))) {
      falling.corner = falling.corner.moved(0, 1);
      falling.waited = 0;
      if (soft) scored.emit({1});
    }
  }
};

struct Settle {
  void each(Entity piece, const Shape& shape, const Paint& paint, const Falling& falling,
            Res<Mode> mode, Commands& commands, Out<Sound> sound) {
    if (falling.rested < ticks_to_settle) return;
    commands.destroy(piece);
    for (const Cell part : shape.cells) {
      const Cell cell = falling.corner.moved(part.x, part.y);
      commands.spawn<Block>(cell, paint);
      if (cell.y < 0) *mode = Mode::over;
    }
    sound.emit({300, 80, 90, true});
  }
};

struct KeepScore {
  void start(weft::In<Scored> scored, Res<Score> score) const {
    for (const Scored& each : scored) {
      score->points += each.points;
      score->lines += each.lines;
    }
    score->best = std::max(score->best, score->points);
  }
};

/// Last, so that its button drops no piece.
struct StartGame {
  void start(Res<const Pad> pad, Res<Score> score, Res<Mode> mode) const {
    if (!pad->pressed(arcade::action)) return;
    *score = {.best = score->best};
    *mode = Mode::playing;
  }
};

using Rules =
    weft::Module<arcade::ReadPad, MeasureWell,
                 weft::When<Mode::playing, ClearLines, Deal, Shift, Turn, Fall, Settle, KeepScore>,
                 weft::When<Mode::menu, ClearField, StartGame>,
                 weft::When<Mode::over, arcade::LeaveGameOver>>;

}  // namespace tetris
