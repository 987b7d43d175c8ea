#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "canvas.hpp"
#include "scenes/fountains.hpp"

namespace swarm::particles {

/// Projects sparks onto a canvas: each passes through its fountain's colours, and then fades.
class Painter {
 public:
  Painter();

  /// `health` may be null.
  void paint(Canvas& canvas, const Position& position, const Age& age, const Origin& origin,
             const Health* health) const {
    const auto shade = static_cast<std::size_t>(age.seconds / origin.lifetime * shade_count);
    Light light = palettes_[origin.fountain][std::min(shade, shade_count - 1)];
    if (health != nullptr && health->hp * 8 > health->max * 7) {
      light = light.times(3);
    }
    splat(canvas, position, light);
  }

 private:
  static constexpr std::size_t shade_count = 64;

  /// Through a camera that stands back from the ring and looks a little down.
  static void splat(Canvas& canvas, const Position& position, Light light) {
    const auto [x, y, z] = position;
    constexpr float pitch_sine = 0.2F;
    constexpr float pitch_cosine = 0.98F;
    constexpr float distance = 84;
    constexpr float focal_length = 1.22F * Canvas::width;
    const float scale = focal_length / (distance + z * pitch_cosine - y * pitch_sine);
    canvas.splat(0.5F * Canvas::width + x * scale,
                 0.77F * Canvas::height - (y * pitch_cosine + z * pitch_sine) * scale, light);
  }

  std::array<std::array<Light, shade_count>, plume_fountain + 1> palettes_;
};

}  // namespace swarm::particles
