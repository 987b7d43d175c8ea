#include "scenes/flock_painter.hpp"

#include <algorithm>
#include <cmath>

namespace swarm::flock {
namespace {

/// `heading` has length 1.
Colour colour_of(Vector heading) {
  constexpr Colour east{0.0F, 0.75F, 0.6F};
  constexpr Colour south{0.01F, 0.2F, 1};
  constexpr Colour west{0.3F, 0.04F, 1};
  constexpr Colour north{0.02F, 0.5F, 1};
  return (heading.x > 0 ? east : west) * (heading.x * heading.x) +
         (heading.y > 0 ? south : north) * (heading.y * heading.y);
}

/// Fades from `head` backwards, a pixel at a time.
void streak(Canvas& canvas, Vector head, Vector heading, int pixels, Colour colour) {
  const float fading = 1 / static_cast<float>(pixels);
  for (int i = 0; i < pixels; ++i) {
    const Vector point = head - heading * static_cast<float>(i);
    canvas.splat(point.x, point.y, Light(colour * (1 - static_cast<float>(i) * fading)));
  }
}

}  // namespace

void paint(weft::Access<Visible> world, Canvas& canvas) {
  const float zoom = Canvas::width / world.resource<Habitat>().width;
  const int length = std::clamp(static_cast<int>(1.7F * zoom), 1, 24);
  world.each([&](const Position& p, const Velocity& v, weft::With<Bird> /*birds*/) {
    const Vector heading = v * (1 / bird_speed);
    streak(canvas, p * zoom, heading, length, colour_of(heading));
  });
  world.each([&](const Position& p, const Velocity& v, weft::With<Hawk> /*hawks*/) {
    constexpr Colour ember{9, 1.6F, 0.15F};
    const Vector heading = v * (1 / hawk_speed);
    const Vector across{-heading.y, heading.x};
    streak(canvas, p * zoom, heading, 2 * length + 1, ember);
    for (const float side : {-0.8F, 0.8F}) {
      streak(canvas, p * zoom, (heading + across * side).with_length(1), length + 1, ember);
    }
  });
  // Where birds share pixels, each shines less.
  canvas.develop(std::min(1.5F, 0.6F * zoom * zoom));
}

}  // namespace swarm::flock
