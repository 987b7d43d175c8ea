// The ten-line program whose compile time is measured. It does what entt_program.cpp does.
#include <cstdio>
#include <weft/weft.hpp>

struct Position {
  float x = 0, y = 0;
};
struct Velocity {
  float x = 0, y = 0;
};

int main() {
  weft::World world;
  const weft::Entity ship = world.spawn(Position{}, Velocity{1, 2});
  world.each([](Position& p, const Velocity& v) { p = {p.x + v.x, p.y + v.y}; });
  std::printf("%g\n", static_cast<double>(world.get<Position>(ship).y));
}
