#pragma once

#include <array>
#include <cstddef>
#include <weft/weft.hpp>

#include "canvas.hpp"
#include "scenes/fountains.hpp"

namespace swarm::particles {

using Visible = weft::Read<Position, Age, Origin, Health>;

/// Projects sparks onto a canvas: each passes through its fountain's colours, and then fades.
class Painter {
 public:
  Painter();

  void paint(weft::Access<Visible> world, Canvas& canvas) const;

 private:
  static constexpr std::size_t shade_count = 64;

  std::array<std::array<Light, shade_count>, plume_fountain + 1> palettes_;
};

}  // namespace swarm::particles
