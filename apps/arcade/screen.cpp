#include "arcade/screen.hpp"

#include <algorithm>

namespace arcade {
namespace {

constexpr Colour halved(Colour colour) { return colour >> 1U & 0x7f7f7fU; }

}  // namespace

void Screen::fill(std::int64_t x, std::int64_t y, std::int64_t across, std::int64_t tall,
                  Colour colour) {
  const auto within = [](std::int64_t place, std::int64_t limit) {
    return std::clamp<std::int64_t>(place * zoom, 0, limit);
  };
  const std::int64_t first = within(x, width);
  for (std::int64_t row = within(y, height); row < within(y + tall, height); ++row) {
    std::fill_n(pixels_.begin() + row * width + first, within(x + across, width) - first, colour);
  }
}

void Screen::stamp(std::int64_t x, std::int64_t y, std::string_view rows, int scale,
                   Colour colour) {
  std::int64_t next = x;
  for (const char dot : rows) {
    if (dot == '#') fill(next, y, scale, scale, colour);
    next = dot == ' ' ? x : next + scale;
    if (dot == ' ') y += scale;
  }
}

void Screen::draw(const Draw& draw) {
  std::int64_t x = draw.x;
  const std::int64_t y = draw.y;
  const std::int64_t across = draw.width;
  const std::int64_t tall = draw.height;
  switch (draw.figure) {
    case Figure::box:
      fill(x, y, across, tall, draw.colour);
      break;
    case Figure::tile:
      fill(x, y, across, tall, halved(draw.colour));
      fill(x, y, across - 1, tall - 1, halved(draw.colour) + 0x808080);
      fill(x + 1, y + 1, across - 2, tall - 2, draw.colour);
      break;
    case Figure::picture:
      stamp(x, y, draw.words, 1, draw.colour);
      for (const Picture& picture : pictures_) {
        if (picture.name == draw.words) stamp(x, y, picture.rows, 1, draw.colour);
      }
      break;
    case Figure::text:
      for (const char letter : draw.words) {
        stamp(x, y, glyph(letter), draw.height, draw.colour);
        x += letter_width * tall;
      }
  }
}

void Screen::show(const weft::World& world) {
  std::ranges::fill(pixels_, night);
  for (const Draw& each : world.last_events<Draw>()) draw(each);
}

}  // namespace arcade
