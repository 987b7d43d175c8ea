// Effects: a parallel pass changes other entities, and each target sees all its effects at once.
#include <algorithm>
#include <cstdio>
#include <span>
#include <weft/weft.hpp>

struct Health {
  int points = 100;
  int armor = 0;

  using Effect = int;
  // Armor absorbs part of a tick's total damage, however many hits make it up.
  static Health apply(const Health& health, std::span<const int> hits) {
    int damage = 0;
    for (const int hit : hits) damage += hit;
    return {health.points - std::max(0, damage - health.armor), health.armor};
  }
};

struct Archer {
  weft::Entity target;
  int damage = 0;
};

struct Shoot {
  void each(const Archer& archer, weft::Effects<Health> hits) const {
    hits.send(archer.target, archer.damage);
  }
};

int main() {
  weft::World world;
  const weft::Entity troll = world.spawn(Health{.armor = 15});
  const weft::Entity knight = world.spawn(Health{.armor = 15});
  for (int i = 0; i < 4; ++i) world.spawn(Archer{troll, 10});
  world.spawn(Archer{knight, 10});

  weft::ThreadPool pool(2);
  weft::Schedule<Shoot>().run(world, pool);

  std::printf("troll, after four arrows: %d\n", world.get<Health>(troll).points);
  std::printf("knight, after one arrow: %d\n", world.get<Health>(knight).points);
}
