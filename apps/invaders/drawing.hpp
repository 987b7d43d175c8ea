#pragma once

#include <string>

#include "invaders/rules.hpp"

namespace invaders {

using arcade::Draw;

/// A name with a 2 is the other pose of the one without.
inline constexpr arcade::Picture pictures[] = {
    {"jelly",
     "...#####... .#########. ###.###.### ###.###.### ########### .#..#.#..#. #..#...#..# "
     ".#..#.#..#."},
    {"jelly2",
     "...#####... .#########. ###.###.### ###.###.### ########### .#..#.#..#. .#..#.#..#. "
     "#..#...#..#"},
    {"beetle",
     ".#.......#. ..#.###.#.. ...#####... #.##.#.##.# ########### ..#######.. .#.#...#.#. "
     "#.........#"},
    {"beetle2",
     "...#...#... ..#.###.#.. ...#####... ..##.#.##.. ########### #.#######.# ..##...##.. "
     "..#.....#.."},
    {"moth",
     "##..#.#..## ###.###.### ####.#.#### .#########. ..#######.. .###.#.###. .##..#..##. "
     "..........."},
    {"moth2",
     "....#.#.... .#..###..#. ####.#.#### ########### .#########. ..##.#.##.. ..##.#.##.. "
     "...#...#..."},
    {"saucer",
     "......####...... ....########.... ..############.. ###.##.##.##.### ################ "
     "...###....###... ....#......#...."},
    {"cannon",
     "......#...... ......#...... .....###..... .#...###...#. .#.#######.#. ############# "
     "############# ##..#####..##"},
    {"bomb", "#.. .#. ..# .#. #.. .#. .#."}};

inline Draw picture(int x, int y, std::string name, arcade::Colour colour) {
  return {arcade::Figure::picture, colour, x, y, 0, 0, std::move(name)};
}

struct DrawSky {
  void start(Res<const Score> score, Out<Draw> out) const {
    weft::Random stars(7);
    for (int i = 0; i < 60; ++i) {
      const auto x = static_cast<int>(stars.below(arcade::screen_width));
      const auto y = static_cast<int>(18 + stars.below(200));
      out.emit(arcade::box(x, y, 1, 1, i % 4 == 0 ? 0x5a6390 : 0x2b3152));
    }
    const auto figure = [&](int x, std::string_view label, std::uint32_t number) {
      out.emit(arcade::text(x, 6, label, arcade::grey));
      out.emit(arcade::text(x + arcade::letter_width * static_cast<int>(label.size() + 1), 6,
                            std::to_string(number)));
    };
    figure(8, "SCORE", score->points);
    figure(140, "WAVE", score->wave);
    figure(246, "BEST", score->best);
  }
};

struct DrawThings {
  void each(const Position& p, const Body& body, const Look& look, const Invader* invader,
            Res<const March> march, Out<Draw> out) const {
    if (!(std::abs(p.x) < 1000 && std::abs(p.y) < 1000)) return;
    const auto x = static_cast<int>(p.x);
    const auto y = static_cast<int>(p.y);
    const bool other_pose = invader != nullptr && march->steps % 2 == 1;
    out.emit(look.picture.empty()
                 ? arcade::box(x, y, body.width, body.height, look.colour)
                 : picture(x, y, look.picture + (other_pose ? "2" : ""), look.colour));
  }
};

struct DrawGround {
  void start(Res<const Score> score, Res<const Players> players, Out<Draw> out) const {
    out.emit(arcade::box(0, static_cast<int>(ground), arcade::screen_width, 1, green));
    for (int life = 0; life < std::min<int>(score->lives, 6); ++life) {
      out.emit(picture(8 + 17 * life, 230, "cannon", green));
    }
    if (!players->networked) out.emit(arcade::text(240, 230, "R TO REWIND", arcade::grey));
  }
};

struct DrawMenu {
  void start(weft::Tick tick, Res<const Players> players, Out<Draw> out) const {
    out.emit(arcade::centred(42, "WEFT", arcade::grey, 2));
    out.emit(arcade::centred(62, "INVADERS", green, 4));
    for (int i = 0; i < 3; ++i) {
      const Species& kind = species[std::size_t{2} * static_cast<std::size_t>(i)];
      const std::string name = std::string(kind.picture) + (tick.count / 30 % 2 == 1 ? "2" : "");
      out.emit(picture(121, 110 + 16 * i, name, kind.colour));
      out.emit(arcade::text(143, 111 + 16 * i, std::to_string(kind.points) + " POINTS"));
    }
    out.emit(arcade::centred(172, "PRESS SPACE", arcade::gold));
    const char* keys =
        players->networked ? "< > MOVE   SPACE FIRE" : "< > MOVE   SPACE FIRE   R REWIND";
    out.emit(arcade::centred(200, keys, arcade::grey));
  }
};

using Drawing = weft::Module<DrawSky, weft::When<Mode::menu, DrawMenu>,
                             weft::When<Mode::playing, DrawThings, DrawGround>,
                             weft::When<Mode::over, DrawThings, DrawGround, arcade::DrawGameOver>>;

}  // namespace invaders
