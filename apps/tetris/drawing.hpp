#pragma once

#include <string>

#include "tetris/rules.hpp"

namespace tetris {

using arcade::Draw;

inline constexpr int cell_size = 10;
inline constexpr int well_left = 110;
inline constexpr int well_top = 20;
inline constexpr arcade::Colour panel = 0x141830;

inline Draw tile(Cell cell, arcade::Colour colour, int left = well_left, int top = well_top) {
  return {arcade::Figure::tile,     colour,    left + cell.x * cell_size,
          top + cell.y * cell_size, cell_size, cell_size};
}

struct DrawPanels {
  void start(Res<const Score> score, Out<Draw> out) const {
    const auto frame = [&](int x, int y, int width, int height) {
      out.emit(arcade::box(x - 1, y - 1, width + 2, height + 2, 0x3a4270));
      out.emit(arcade::box(x, y, width, height, panel));
    };
    frame(well_left, well_top, well_width * cell_size, well_height * cell_size);
    for (int x = 1; x < well_width; x += 2) {
      out.emit(arcade::box(well_left + x * cell_size, well_top, cell_size, 200, 0x171c38));
    }
    const std::pair<const char*, std::uint32_t> figures[] = {{"SCORE", score->points},
                                                             {"LEVEL", score->level()},
                                                             {"LINES", score->lines},
                                                             {"BEST", score->best}};
    for (int y = well_top; const auto& [label, number] : figures) {
      frame(24, y, 72, 32);
      out.emit(arcade::text(30, y + 6, label, arcade::grey));
      out.emit(arcade::text(30, y + 19, std::to_string(number)));
      y += 42;
    }
    frame(224, well_top, 72, 54);
    out.emit(arcade::text(230, well_top + 6, "NEXT", arcade::grey));
    for (int y = 161; const char* help :
                      {"< >   MOVE", "^ Z   TURN", "v     SOFT", "SPACE DROP", "R     REWIND"}) {
      out.emit(arcade::text(224, y, help, arcade::grey));
      y += 13;
    }
  }
};

struct DrawBlocks {
  void each(const Cell& cell, const Paint& paint, Res<const Well> well, Res<const ClearLines> clear,
            Out<Draw> out) const {
    const bool flashing = well->row(cell.y) == Well::full_row && clear->flashed / 4 % 2 == 1;
    if (cell.y >= 0) out.emit(tile(cell, flashing ? arcade::white : paint.colour));
  }
};

/// The one in play, with an outline of where it would land, and the next.
struct DrawPieces {
  void each(const Shape& shape, const Paint& paint, const Falling* falling, Res<const Well> well,
            Out<Draw> out) const {
    if (falling == nullptr) {
      const int top = shape.size == 4 ? 37 : 42;
      for (const Cell part : shape.cells) {
        out.emit(tile(part, paint.colour, 260 - shape.size * cell_size / 2, top));
      }
      return;
    }
    const Cell landing = well->landing(shape, falling->corner);
    for (const Cell part : shape.cells) {
      const Draw ghost = tile(landing.moved(part.x, part.y), paint.colour);
      if (ghost.y < well_top) continue;
      out.emit(arcade::box(ghost.x + 1, ghost.y + 1, 8, 8, paint.colour));
      out.emit(arcade::box(ghost.x + 2, ghost.y + 2, 6, 6, panel));
    }
    for (const Cell part : shape.cells) {
      const Cell cell = falling->corner.moved(part.x, part.y);
      if (cell.y >= 0) out.emit(tile(cell, paint.colour));
    }
  }
};

struct DrawMenu {
  void start(Out<Draw> out) const {
    out.emit(arcade::centred(42, "WEFT", arcade::grey, 2));
    out.emit(arcade::centred(62, "TETRIS", I::paint.colour, 4));
    int left = 25;
    const auto show = [&](const Shape& shape, Paint paint) {
      for (const Cell part : shape.cells) out.emit(tile(part, paint.colour, left, 118));
      left += (shape.size + 1) * cell_size;
    };
    [&]<class... Kinds>(Kinds... /*kinds*/) { (show(Kinds::shape, Kinds::paint), ...); }(
        I(), O(), T(), S(), Z(), J(), L());
    out.emit(arcade::centred(172, "PRESS SPACE", arcade::gold));
  }
};

using Field = weft::Module<DrawPanels, DrawBlocks, DrawPieces>;
using Drawing = weft::Module<weft::When<Mode::menu, DrawMenu>, weft::When<Mode::playing, Field>,
                             weft::When<Mode::over, Field, arcade::DrawGameOver>>;

}  // namespace tetris
