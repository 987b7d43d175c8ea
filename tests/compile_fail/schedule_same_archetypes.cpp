// expect: weft: the two archetypes .* have the same components
// expect: Ship.*Rock
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

struct Velocity {
  float x = 0;
};

struct Ship : weft::Archetype<Position, Velocity> {};

struct Rock : weft::Archetype<Velocity, Position> {};

struct Steer {
  void each(Velocity&, Ship) const {}
};

struct Tumble {
  void each(Position&, Rock) const {}
};

void mistake(weft::World& world) { weft::Schedule<Steer, Tumble>().run(world); }
