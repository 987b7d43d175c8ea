#include "scenes/particle_painter.hpp"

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

}  // namespace swarm::particles
