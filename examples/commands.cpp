// Commands: a pass records spawns and destroys, which apply in row order when it ends.
#include <cstdio>
#include <weft/weft.hpp>

struct Asteroid {
  int size = 0;
};

struct Shatter {
  void each(weft::Entity entity, const Asteroid& asteroid, weft::Commands& commands) const {
    commands.destroy(entity);
    if (asteroid.size == 1) return;
    commands.spawn(Asteroid{asteroid.size / 2});
    commands.spawn(Asteroid{asteroid.size - asteroid.size / 2});
  }
};

int main() {
  weft::World world;
  world.spawn(Asteroid{5});

  const weft::Schedule<Shatter> schedule;
  while (world.size() != 0) {
    std::printf("asteroids:");
    world.each([](const Asteroid& asteroid) { std::printf(" %d", asteroid.size); });
    std::printf("\n");
    schedule.run(world);
  }
}
