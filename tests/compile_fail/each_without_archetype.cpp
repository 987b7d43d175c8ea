// expect: weft: .* take components, not archetypes
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

struct Velocity {
  float x = 0;
};

struct Ship : weft::Archetype<Position, Velocity> {};

void mistake(weft::World& world) {
  world.each([](weft::Entity, weft::Without<Ship>) {});
}
