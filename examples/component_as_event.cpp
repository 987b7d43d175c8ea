// A component as an event: one system attaches it to an entity, and another takes it off.
#include <cstdio>
#include <weft/weft.hpp>

struct Crate {
  const char* contents = "";
  int height = 0;
  int speed = 0;
};

struct Landed {
  int speed = 0;
};

// Sparse storage adds and removes it without moving the entity to another table.
template <>
struct weft::Traits<Landed> {
  static constexpr auto storage = weft::Storage::sparse;
};

struct Fall {
  void each(weft::Entity entity, Crate& crate, weft::Commands& commands) const {
    if (crate.height <= 0) return;
    crate.height -= ++crate.speed;
    if (crate.height <= 0) commands.add(entity, Landed{crate.speed});
  }
};

struct Thud {
  using After = weft::Systems<Fall>;

  void each(weft::Entity entity, const Crate& crate, const Landed& landed,
            weft::Commands& commands) {
    std::printf("the %s land at speed %d\n", crate.contents, landed.speed);
    commands.remove<Landed>(entity);
  }
};

int main() {
  weft::World world;
  world.spawn(Crate{"anvils", 10});
  world.spawn(Crate{"eggs", 3});

  const weft::Schedule<Fall, Thud> schedule;
  for (int tick = 0; tick < 6; ++tick) schedule.run(world);
  std::printf("events left: %zu\n", world.count<Landed>());
}
