// Archetypes: one name for a set of components, to spawn with and to match by.
#include <cstdio>
#include <weft/weft.hpp>

struct Position {
  int x = 0;
};

struct Health {
  int points = 100;
};

struct Weapon {
  int damage = 5;
};

using Creature = weft::Archetype<Position, Health>;
using Soldier = weft::Archetype<Creature, Weapon>;

static_assert(Soldier::contains<Creature> && !Creature::contains<Weapon>);

struct March {
  void each(Soldier /*filter*/, Position& position) const { position.x += 10; }
};

int main() {
  weft::World world;
  world.spawn<Creature>(Health{20});
  world.spawn<Soldier>(Position{1});  // The other components take their defaults.

  weft::Schedule<March>().run(world);

  std::printf("creatures: %zu, soldiers: %zu\n", world.count<Creature>(), world.count<Soldier>());
  world.each([](const Position& position, const Health& health) {
    std::printf("at %d with %d health\n", position.x, health.points);
  });
}
