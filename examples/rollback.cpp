// Rollback: when input arrives late, restore the tick that it was meant for and simulate again.
#include <cstdio>
#include <vector>
#include <weft/weft.hpp>

struct Ship {
  int position = 0;
  int speed = 1;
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

  std::vector<weft::Snapshot> history;
  while (world.tick_count() < 5) {
    history.push_back(world.snapshot());
    schedule.run(world);
  }
  const weft::Snapshot predicted = world.snapshot();

  // A thrust turns out to have happened at tick 2.
  world.restore(history[2]);
  world.emit(Thrust{10});
  while (world.tick_count() < 5) schedule.run(world);

  std::printf("predicted position: %d\n", predicted.get<Ship>(ship).position);
  std::printf("corrected position: %d\n", world.get<Ship>(ship).position);
}
