// Testing a system: attach what it consumes, run it alone, and look at what it leaves.
#include <cstdio>
#include <weft/weft.hpp>

struct Health {
  int points = 0;
};

struct Hit {
  int damage = 0;
};

struct Dead {};

// In the game this attaches each Hit. The test needs neither its definition nor a mock of it.
struct DetectCollisions;

struct TakeDamage {
  using After = weft::Systems<DetectCollisions>;

  void each(weft::Entity entity, Health& health, const Hit& hit, weft::Commands& commands) const {
    health.points -= hit.damage;
    commands.remove<Hit>(entity);
    if (health.points <= 0) commands.add<Dead>(entity);
  }
};

int main() {
  weft::World world;
  const weft::Entity grazed = world.spawn(Health{10}, Hit{3});
  const weft::Entity slain = world.spawn(Health{10}, Hit{10});
  const weft::Entity missed = world.spawn(Health{10});

  weft::Schedule<TakeDamage>().run(world);

  int failures = 0;
  const auto check = [&](const char* claim, bool holds) {
    std::printf("%s: %s\n", holds ? "ok" : "FAILED", claim);
    if (!holds) ++failures;
  };
  check("a hit costs health", world.get<Health>(grazed).points == 7);
  check("a miss costs none", world.get<Health>(missed).points == 10);
  check("only a fatal hit kills", world.has<Dead>(slain) && world.count<Dead>() == 1);
  check("hits are consumed", world.count<Hit>() == 0);
  return failures;
}
