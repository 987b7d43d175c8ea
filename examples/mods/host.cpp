// host MOD.wasm: lets a mod change velocities, and nothing else.
#include <iostream>
#include <weft/mods.hpp>

struct Velocity {
  float x = 0, y = 0;
};
WEFT_REFLECT(Velocity, x, y);

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  weft::World world;
  const weft::Entity ball = world.spawn(Velocity{8, 1});

  const weft::Mod mod(argv[1], weft::ModGrants().write<Velocity>());
  weft::DynamicSchedule schedule;
  mod.join(schedule);
  for (int tick = 0; tick < 3; ++tick) schedule.run(world);

  std::cout << world.describe(ball) << '\n';
  return mod.fault(world).empty() && world.get<Velocity>(ball).x == 2 ? 0 : 1;
}
