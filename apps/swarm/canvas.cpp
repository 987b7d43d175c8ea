#include "canvas.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace swarm {
namespace {

constexpr std::size_t columns = Canvas::width;
constexpr std::size_t rows = Canvas::height;

// The glow is blurred on a grid of cells of this many pixels a side.
constexpr std::size_t cell = 8;
constexpr std::size_t cell_columns = columns / cell;
constexpr std::size_t cell_rows = rows / cell;
static_assert(columns % cell == 0 && rows % cell == 0);

constexpr float glow_strength = 0.25F;
constexpr Colour night{0.0004F, 0.0006F, 0.0024F};

/// Blurs each line of `from` into a column of `to`, so that two calls blur both ways.
void blur_and_transpose(std::span<const Colour> from, std::span<Colour> to, std::size_t length) {
  constexpr std::array weights{0.01F, 0.02F, 0.04F, 0.07F, 0.11F, 0.16F, 0.18F,
                               0.16F, 0.11F, 0.07F, 0.04F, 0.02F, 0.01F};
  constexpr std::size_t reach = weights.size() / 2;
  const std::size_t lines = from.size() / length;
  for (std::size_t line = 0; line < lines; ++line) {
    for (std::size_t i = 0; i < length; ++i) {
      Colour sum;
      for (std::size_t tap = 0; tap < weights.size(); ++tap) {
        const std::size_t source = std::clamp(i + tap, reach, length - 1 + reach) - reach;
        sum = sum + from[line * length + source] * weights[tap];
      }
      to[i * lines + line] = sum;
    }
  }
}

/// The two cells whose centres a pixel lies between.
struct Neighbours {
  Neighbours(std::size_t pixel, std::size_t cells)
      : first((std::max(pixel, cell / 2) - cell / 2) / cell),
        second(std::min((pixel + cell / 2) / cell, cells - 1)),
        share(static_cast<float>((pixel + cell / 2) % cell) / cell) {}

  [[nodiscard]] Colour blend(Colour at_first, Colour at_second) const {
    return at_first * (1 - share) + at_second * share;
  }

  std::size_t first;
  std::size_t second;
  float share;
};

void stretch_glow(std::span<const Colour> glow, std::size_t row, std::span<Colour> line) {
  const Neighbours vertical(row, cell_rows);
  std::array<Colour, cell_columns> cells;
  for (std::size_t i = 0; i < cell_columns; ++i) {
    cells[i] = night + vertical.blend(glow[vertical.first * cell_columns + i],
                                      glow[vertical.second * cell_columns + i]);
  }
  for (std::size_t column = 0; column < columns; ++column) {
    const Neighbours horizontal(column, cell_columns);
    line[column] = horizontal.blend(cells[horizontal.first], cells[horizontal.second]);
  }
}

/// Squeezes any brightness into a byte, with a gamma of two.
std::uint32_t tone(float light) {
  return static_cast<std::uint32_t>(static_cast<int>(255 * std::sqrt(light / (1 + light))));
}

}  // namespace

Canvas::Canvas()
    : film_(columns * rows),
      glow_(cell_columns * cell_rows),
      scratch_(glow_.size()),
      pixels_(film_.size()) {}

void Canvas::gather_glow(float exposure) {
  std::ranges::fill(glow_, Colour{});
  const float weight = exposure * glow_strength / (cell * cell);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t i = 0; i < cell_columns; ++i) {
      Colour sum;
      for (std::size_t offset = 0; offset < cell; ++offset) {
        sum = sum + film_[row * columns + i * cell + offset].colour();
      }
      Colour& target = glow_[row / cell * cell_columns + i];
      target = target + sum * weight;
    }
  }
  blur_and_transpose(glow_, scratch_, cell_columns);
  blur_and_transpose(scratch_, glow_, cell_rows);
}

void Canvas::develop(float exposure) {
  gather_glow(exposure);
  std::array<Colour, columns> line;
  for (std::size_t row = 0; row < rows; ++row) {
    stretch_glow(glow_, row, line);
    for (std::size_t column = 0; column < columns; ++column) {
      const std::size_t i = row * columns + column;
      const Colour light = film_[i].colour() * exposure + line[column];
      pixels_[i] = tone(light.red) << 16U | tone(light.green) << 8U | tone(light.blue);
      film_[i] = {};
    }
  }
}

}  // namespace swarm
