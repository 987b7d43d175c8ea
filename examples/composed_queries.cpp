// Composed queries: small queries combine into larger ones, each of which is still a single loop.
#include <cstdio>
#include <weft/compose.hpp>

struct Name {
  const char* text = "";
};

struct Position {
  int x = 0;
};

struct Velocity {
  int x = 0;
};

constexpr auto next_position =
    weft::zip(weft::fetch<Position>(), weft::fetch<Velocity>()).map([](Position p, Velocity v) {
      return Position{p.x + v.x};
    });

// The same piece serves a query that writes, and one that only looks ahead.
constexpr auto movement = next_position.write<Position>();
constexpr auto about_to_finish =
    weft::zip(weft::fetch<Name>(), next_position.filter([](Position p) { return p.x >= 10; }));

static_assert(movement.reads<Velocity> && movement.writes<Position>);
static_assert(!about_to_finish.writes<Position>);

int main() {
  weft::World world;
  world.spawn(Name{"hare"}, Position{}, Velocity{4});
  world.spawn(Name{"tortoise"}, Position{}, Velocity{1});
  world.spawn(Name{"fox"}, Position{2}, Velocity{3});

  movement.run(world);                                    // Directly,
  weft::Schedule<weft::AsSystem<movement>>().run(world);  // or as a system.

  for (const auto& [name, position] : about_to_finish.collect(world)) {
    std::printf("the %s is about to reach %d\n", name.text, position.x);
  }
}
