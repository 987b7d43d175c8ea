// Changes: a system visits only the entities whose component changed since it last ran.
#include <cstdio>
#include <weft/weft.hpp>

struct Name {
  const char* text = "";
};

struct Health {
  int points = 0;
};

// Health& would count every entity as changed; Mut counts only those that it writes.
struct Heal {
  void each(weft::Mut<Health> health) const {
    if (health.read().points < 10) ++health.write().points;
  }
};

struct Redraw {
  void each(const Name& name, const Health& health, weft::Changed<Health> /*filter*/) {
    std::printf("  %s: %d\n", name.text, health.points);
  }
};

int main() {
  weft::World world;
  world.spawn(Name{"elf"}, Health{8});
  const weft::Entity dwarf = world.spawn(Name{"dwarf"}, Health{10});

  const weft::Schedule<Heal, Redraw> schedule;
  for (int tick = 0; tick < 4; ++tick) {
    if (tick == 3) world.get<Health>(dwarf).points = 2;
    std::printf("tick %d\n", tick);
    schedule.run(world);
  }
}
