// All that passes between a game and the outside: buttons come in, and drawing and sound go out.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <weft/net/rollback.hpp>
#include <weft/weft.hpp>

namespace arcade {

inline constexpr int screen_width = 320;
inline constexpr int screen_height = 240;

enum Button : std::uint8_t { left = 1, right = 2, up = 4, down = 8, action = 16, other = 32 };

/// What is held during one tick. It is no pair of press and release, so a rewind sticks no key.
struct Buttons {
  std::uint8_t held = 0;
};
WEFT_REFLECT(Buttons, held);

/// The buttons of this tick and of the last. As a resource, it has those of all players.
struct Pad {
  std::uint8_t now = 0;
  std::uint8_t before = 0;

  [[nodiscard]] bool held(Button button) const { return (now & button) != 0; }
  [[nodiscard]] bool pressed(Button button) const { return (now & ~before & button) != 0; }
  [[nodiscard]] int direction() const { return (held(right) ? 1 : 0) - (held(left) ? 1 : 0); }
};
WEFT_REFLECT(Pad, now, before);

/// A resource.
struct Players {
  std::array<Pad, 2> pads = {};
  std::array<bool, 2> present = {true, false};
  bool networked = false;
};
WEFT_REFLECT(Players, pads, present, networked);

struct ReadPad {
  void start(weft::In<Buttons> local, weft::In<weft::PlayerInput<Buttons>> networked,
             weft::Res<Pad> pad, weft::Res<Players> players) const {
    auto& pads = players->pads;
    *players = {{{{0, pads[0].now}, {0, pads[1].now}}}, {true, false}, !networked.empty()};
    for (const Buttons& buttons : local) pads[0].now |= buttons.held;
    for (const auto& [player, present, buttons] : networked) {
      if (player >= pads.size()) continue;
      pads[player].now = buttons.held;
      players->present[player] = present;
    }
    *pad = {static_cast<std::uint8_t>(pads[0].now | pads[1].now), pad->now};
  }
};

/// 0xRRGGBB.
using Colour = std::uint32_t;
inline constexpr Colour white = 0xf4f4f8;
inline constexpr Colour grey = 0x8088a8;
inline constexpr Colour night = 0x0b0d1a;
inline constexpr Colour gold = 0xffd35c;

enum class Figure : std::uint8_t { box, tile, picture, text };
WEFT_REFLECT(Figure, box, tile, picture, text);

/// A frame is the `Draw`s of one tick, in order. They are in the world, so they rewind with it.
struct Draw {
  Figure figure = Figure::box;
  Colour colour = white;
  int x = 0, y = 0;
  int width = 0, height = 0;  ///< For text, `height` is the scale.
  std::string words = {};     ///< The text, or the name of the picture.
};
WEFT_REFLECT(Draw, figure, colour, x, y, width, height, words);

inline Draw box(int x, int y, int width, int height, Colour colour) {
  return {Figure::box, colour, x, y, width, height};
}

inline constexpr int letter_width = 6;

inline Draw text(int x, int y, std::string_view words, Colour colour = white, int scale = 1) {
  return {Figure::text, colour, x, y, 0, scale, std::string(words)};
}

inline Draw centred(int y, std::string_view words, Colour colour = white, int scale = 1) {
  const int width = (static_cast<int>(words.size()) * letter_width - 1) * scale;
  return text((screen_width - width) / 2, y, words, colour, scale);
}

/// A square wave that slides from one pitch to another, or hiss.
struct Sound {
  std::uint16_t from_hertz = 440, to_hertz = 440;
  std::uint16_t milliseconds = 50;
  bool noise = false;
};
WEFT_REFLECT(Sound, from_hertz, to_hertz, milliseconds, noise);

/// A resource, which chooses the systems that run.
enum class Mode : std::uint8_t { menu, playing, over };
WEFT_REFLECT(Mode, menu, playing, over);

/// Goes back to the menu, but not for a button that was meant for the game.
struct LeaveGameOver {
  std::uint32_t ticks = 0;

  void start(weft::Res<const Pad> pad, weft::Res<Mode> mode) {
    if (++ticks < 60 || !pad->pressed(action)) return;
    *mode = Mode::menu;
    ticks = 0;
  }
};
WEFT_REFLECT(LeaveGameOver, ticks);

struct DrawGameOver {
  void start(weft::Out<Draw> out) const {
    out.emit(box(90, 94, 140, 48, grey));
    out.emit(box(91, 95, 138, 46, night));
    out.emit(centred(103, "GAME OVER", 0xff5c6c, 2));
    out.emit(centred(126, "PRESS SPACE"));
  }
};

}  // namespace arcade
