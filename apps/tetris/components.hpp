#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "arcade/game.hpp"

namespace tetris {

inline constexpr int well_width = 10;
inline constexpr int well_height = 20;

/// From the well's top left corner.
struct Cell {
  std::int16_t x = 0, y = 0;

  [[nodiscard]] Cell moved(int across, int down) const {
    return {static_cast<std::int16_t>(x + across), static_cast<std::int16_t>(y + down)};
  }
};
WEFT_REFLECT(Cell, x, y);

/// Four cells in a square, about whose middle they turn.
struct Shape {
  std::array<Cell, 4> cells = {};
  std::uint8_t size = 3;
  std::uint8_t turns = 0;  ///< Clockwise.

  [[nodiscard]] Shape turned(int quarters) const {
    Shape shape = *this;
    for (int i = 0; i < (quarters & 3); ++i) {
      for (Cell& cell : shape.cells) cell = Cell().moved(size - 1 - cell.y, cell.x);
    }
    shape.turns = static_cast<std::uint8_t>((turns + quarters) & 3);
    return shape;
  }
};
WEFT_REFLECT(Shape, cells, size, turns);

struct Paint {
  arcade::Colour colour = arcade::white;
};
WEFT_REFLECT(Paint, colour);

// The seven kinds: each tag says how its piece starts.
struct I {
  static constexpr Shape shape{{{{0, 1}, {1, 1}, {2, 1}, {3, 1}}}, 4};
  static constexpr Paint paint{0x35cfe0};
};
struct O {
  static constexpr Shape shape{{{{0, 0}, {1, 0}, {0, 1}, {1, 1}}}, 2};
  static constexpr Paint paint{0xf2c832};
};
struct T {
  static constexpr Shape shape{{{{1, 0}, {0, 1}, {1, 1}, {2, 1}}}};
  static constexpr Paint paint{0xa95ce8};
};
struct S {
  static constexpr Shape shape{{{{1, 0}, {2, 0}, {0, 1}, {1, 1}}}};
  static constexpr Paint paint{0x4cc95c};
};
struct Z {
  static constexpr Shape shape{{{{0, 0}, {1, 0}, {1, 1}, {2, 1}}}};
  static constexpr Paint paint{0xe8485c};
};
struct J {
  static constexpr Shape shape{{{{0, 0}, {0, 1}, {1, 1}, {2, 1}}}};
  static constexpr Paint paint{0x4a78f0};
};
struct L {
  static constexpr Shape shape{{{{2, 0}, {0, 1}, {1, 1}, {2, 1}}}};
  static constexpr Paint paint{0xf28a30};
};
WEFT_REFLECT(I);
WEFT_REFLECT(O);
WEFT_REFLECT(T);
WEFT_REFLECT(S);
WEFT_REFLECT(Z);
WEFT_REFLECT(J);
WEFT_REFLECT(L);

using AnyPiece = weft::Archetype<Shape, Paint>;
template <class Kind>
using Piece = weft::Archetype<AnyPiece, Kind>;

/// The piece in play has this, and the next one does not.
struct Falling {
  Cell corner;
  std::uint8_t waited = 0;  ///< Ticks since it last fell.
  std::uint8_t rested = 0;  ///< Ticks for which it has been unable to.
};
WEFT_REFLECT(Falling, corner, waited, rested);

/// What a piece breaks into when it settles.
using Block = weft::Archetype<Cell, Paint>;

/// A resource: a bit for each cell that has a block. It is open at the top.
struct Well {
  static constexpr std::uint16_t full_row = (1U << well_width) - 1;

  std::array<std::uint16_t, well_height> rows = {};

  static bool contains(Cell cell) {
    return cell.x >= 0 && cell.x < well_width && cell.y >= 0 && cell.y < well_height;
  }
  void fill(Cell cell) {
    if (!contains(cell)) return;
    rows[static_cast<std::size_t>(cell.y)] |= static_cast<std::uint16_t>(1U << cell.x);
  }
  [[nodiscard]] unsigned row(int y) const {
    return contains(Cell().moved(0, y)) ? rows[static_cast<std::size_t>(y)] : 0U;
  }
  [[nodiscard]] int full_rows(int from = 0) const {
    return static_cast<int>(
        std::count(rows.begin() + std::clamp(from, 0, well_height), rows.end(), full_row));
  }
  [[nodiscard]] bool fits(const Shape& shape, Cell corner) const {
    return std::ranges::all_of(shape.cells, [&](Cell part) {
      const Cell cell = corner.moved(part.x, part.y);
      return contains({cell.x, std::max<std::int16_t>(cell.y, 0)}) &&
             (row(cell.y) >> cell.x & 1U) == 0;
    });
  }
  [[nodiscard]] Cell landing(const Shape& shape, Cell corner) const {
    while (corner.y < well_height && fits(shape, corner.moved(0, 1))) ++corner.y;
    return corner;
  }
};
WEFT_REFLECT(Well, rows);

/// A resource.
struct Score {
  std::uint32_t points = 0, best = 0, lines = 0;

  [[nodiscard]] std::uint32_t level() const { return 1 + lines / 10; }
};
WEFT_REFLECT(Score, points, best, lines);

/// An event. A tick's are summed.
struct Scored {
  std::uint32_t points = 0, lines = 0;
  static Scored combine(Scored a, const Scored& b) {
    return {a.points + b.points, a.lines + b.lines};
  }
};
WEFT_REFLECT(Scored, points, lines);

extern const arcade::Game game;

}  // namespace tetris
