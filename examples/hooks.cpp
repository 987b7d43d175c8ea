// Hooks: a function runs at the moment an entity starts or stops matching its signature.
#include <cstdio>
#include <weft/weft.hpp>

struct Name {
  const char* text = "";
};

struct Burning {
  int heat = 0;
};

int main() {
  weft::World world;
  world.on_match([](const Name& name, const Burning& burning) {
    std::printf("%s catches fire, at heat %d\n", name.text, burning.heat);
  });
  world.on_replace([](weft::Entity /*entity*/, const Burning& old, const Burning& now) {
    std::printf("the heat goes from %d to %d\n", old.heat, now.heat);
  });
  world.on_unmatch([](const Name& name, weft::With<Burning> /*filter*/) {
    std::printf("%s stops burning\n", name.text);
  });

  const weft::Entity barn = world.spawn(Name{"the barn"});
  world.add(barn, Burning{1});
  world.add(barn, Burning{5});
  world.remove<Burning>(barn);

  // Spawning and destroying count too, and the entity is still whole as it stops matching.
  const weft::Entity torch = world.spawn(Name{"the torch"}, Burning{2});
  world.destroy(torch);
}
