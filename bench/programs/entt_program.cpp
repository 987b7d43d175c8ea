// The ten-line program whose compile time is measured. It does what weft_program.cpp does.
#include <cstdio>
#include <entt/entity/registry.hpp>

struct Position {
  float x = 0, y = 0;
};
struct Velocity {
  float x = 0, y = 0;
};

int main() {
  entt::registry registry;
  const entt::entity ship = registry.create();
  registry.emplace<Position>(ship);
  registry.emplace<Velocity>(ship, 1.0F, 2.0F);
  registry.view<Position, const Velocity>().each(
      [](Position& p, const Velocity& v) { p = {p.x + v.x, p.y + v.y}; });
  std::printf("%g\n", static_cast<double>(registry.get<Position>(ship).y));
}
