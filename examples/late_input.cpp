// Late input: a History replaces one tick's input, and replays the others as they were.
#include <cstddef>
#include <cstdio>
#include <weft/weft.hpp>

struct Ship {
  int position = 0;
  int speed = 0;
};

struct Thrust {
  int amount = 0;
};

struct Fly {
  void each(Ship& ship, weft::In<Thrust> thrusts) const {
    for (const Thrust& thrust : thrusts) ship.speed += thrust.amount;
    ship.position += ship.speed;
  }
};

int main() {
  weft::World world;
  const weft::Entity ship = world.spawn(Ship{});
  const weft::Schedule<Fly> schedule;
  weft::History history(60);

  // With no word from the other player, guess that they keep thrusting.
  while (world.tick_count() < 5) {
    world.emit(Thrust{1});
    history.run(world, schedule);
  }
  std::printf("predicted position: %d\n", world.get<Ship>(ship).position);

  // They turn out to have braked at tick 2.
  history.replace_inputs<Thrust>(2, {Thrust{-1}});
  const std::size_t ticks = history.resimulate(world, schedule);
  std::printf("corrected position: %d, after running %zu ticks again\n",
              world.get<Ship>(ship).position, ticks);
}
