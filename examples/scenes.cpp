// Scenes: entities typed as JSON, and a mistake that says where it is.
#include <cstdio>
#include <weft/persist.hpp>

struct Position {
  float x = 0, y = 0;
};
WEFT_REFLECT(Position, x, y);

struct Turret {
  weft::Entity target;
};
WEFT_REFLECT(Turret, target);

int main() {
  weft::World world;
  world.declare<Position, Turret>();
  weft::spawn_scene(world, R"({"entities": [
    {"name": "ship", "components": {"Position": {"x": 1}}},
    {"name": "gun", "parent": "ship", "components": {"Turret": {"target": "buoy"}}},
    {"name": "buoy", "components": {"Position": {"y": 9}}},  // for practice
  ]})");
  const weft::Entity target = world.get<Turret>(world.find_path("ship/gun")).target;
  std::printf("%s", weft::to_scene(world.snapshot(), {target}).c_str());

  try {
    weft::spawn_scene(world, R"({"entities": [{"components": {"Position": {"x": "far"}}}]})");
  } catch (const weft::Error& error) {
    std::printf("%s\n", error.what());
  }
}
