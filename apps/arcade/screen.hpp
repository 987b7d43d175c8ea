#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "arcade/game.hpp"

namespace arcade {

/// Turns `Draw` events into pixels. Whatever falls outside is cut off.
class Screen {
 public:
  /// Each of the game's pixels is a square of this side.
  static constexpr int zoom = 3;
  static constexpr int width = screen_width * zoom;
  static constexpr int height = screen_height * zoom;

  explicit Screen(std::span<const Picture> pictures) : pictures_(pictures) {}

  /// Shows the world's last tick.
  void show(const weft::World& world);
  void draw(const Draw& draw);

  [[nodiscard]] std::span<const Colour> pixels() const { return pixels_; }

 private:
  void fill(std::int64_t x, std::int64_t y, std::int64_t across, std::int64_t tall, Colour colour);
  void stamp(std::int64_t x, std::int64_t y, std::string_view rows, int scale, Colour colour);

  std::span<const Picture> pictures_;
  std::vector<Colour> pixels_ = std::vector<Colour>(std::size_t{width} * height);
};

/// As a `Picture`'s rows. Empty for a letter that the font lacks.
std::string_view glyph(char letter);

}  // namespace arcade
