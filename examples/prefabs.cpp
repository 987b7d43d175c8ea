// Prefabs: an instance is a copy of a whole family, whose references point at the copies.
#include <cstdio>
#include <weft/weft.hpp>

struct Health {
  int hp = 0;
};

struct Gun {
  weft::Ref<const Health> owner;
};
WEFT_REFLECT(Gun, owner);

int main() {
  weft::World world;
  const weft::Entity fighter = world.spawn(weft::Prefab{}, Health{30});
  world.set_parent(world.spawn(weft::Prefab{}, Gun{weft::Ref<const Health>(fighter)}), fighter);

  world.instantiate(fighter);
  world.instantiate(fighter, Health{90});

  // The prefab's own gun does not match.
  world.each([&](const Gun& gun) {
    std::printf("a gun on a ship with %d hp\n", gun.owner.find(world)->hp);
  });
}
