#include "scenes/particle_painter.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace swarm::particles {
namespace {

Colour blend(Colour from, Colour to, float share) { return from * (1 - share) + to * share; }

/// A fountain's colours at the start, the middle and the end of a spark's life.
std::array<Colour, 3> colours_of(std::uint32_t fountain) {
  if (fountain == crown_fountain) {
    return {{{1, 0.5F, 0.08F}, {1, 0.17F, 0.015F}, {0.9F, 0.015F, 0.14F}}};
  }
  if (fountain == plume_fountain) {
    return {{{1, 0.7F, 0.25F}, {1, 0.45F, 0.07F}, {0.9F, 0.16F, 0.05F}}};
  }
  if (fountain % 2 == 0) {
    return {{{0.06F, 0.7F, 1}, {0.01F, 0.24F, 1}, {0.2F, 0.05F, 0.9F}}};
  }
  return {{{0.1F, 0.25F, 1}, {0.26F, 0.04F, 1}, {0.7F, 0.04F, 0.6F}}};
}

/// Through a camera that stands back from the ring and looks a little down.
void splat(Canvas& canvas, const Position& position, Light light) {
  const auto [x, y, z] = position;
  constexpr float pitch_sine = 0.2F;
  constexpr float pitch_cosine = 0.98F;
  constexpr float distance = 84;
  constexpr float focal_length = 1.22F * Canvas::width;
  const float scale = focal_length / (distance + z * pitch_cosine - y * pitch_sine);
  canvas.splat(0.5F * Canvas::width + x * scale,
               0.77F * Canvas::height - (y * pitch_cosine + z * pitch_sine) * scale, light);
}

}  // namespace

Painter::Painter() {
  for (std::uint32_t fountain = 0; fountain < palettes_.size(); ++fountain) {
    const auto [young, grown, old] = colours_of(fountain);
    for (std::size_t shade = 0; shade < shade_count; ++shade) {
      const float life = static_cast<float>(shade) / shade_count;
      const Colour hue =
          life < 0.5F ? blend(young, grown, 2 * life) : blend(grown, old, 2 * life - 1);
      const float heat = std::max(0.0F, 0.1F - life);
      const float fade = std::min(1.0F, 3 * (1 - life));
      palettes_[fountain][shade] = Light(blend(hue, {1, 1, 1}, heat) * fade);
    }
  }
}

void Painter::paint(weft::Access<Visible> world, Canvas& canvas) const {
  world.each(
      [&](const Position& position, const Age& age, const Origin& origin, const Health* health) {
        // An inspector may have set any value.
        const float life = std::min(std::max(0.0F, age.seconds / origin.lifetime), 1.0F);
        const auto shade = std::min(static_cast<std::size_t>(life * shade_count), shade_count - 1);
        Light light = palettes_[std::min<std::size_t>(origin.fountain, plume_fountain)][shade];
        if (health != nullptr && health->hp * 8 > health->max * 7) {
          light = light.times(3);
        }
        splat(canvas, position, light);
      });
  // Fewer sparks shine brighter, so that any number makes a picture.
  canvas.develop(0.4F * std::pow(1e6F / static_cast<float>(world.size()), 0.8F));
}

}  // namespace swarm::particles
