// Modules: two libraries that know nothing of each other combine by being listed together.
#include <cstdio>
#include <weft/weft.hpp>

#include "modules/garden.hpp"
#include "modules/weather.hpp"

int main() {
  weft::World world;
  world.spawn(weather::Cloud{});
  const weft::Entity plant = world.spawn(garden::Plant{});

  // The weather runs first, because it emits the Rain that the garden reads.
  const weft::Schedule<garden::Module, weather::Module> schedule;
  for (int day = 1; day <= 4; ++day) {
    schedule.run(world);
    std::printf("day %d: %s, plant at %d cm\n", day,
                world.last_events<Rain>().empty() ? "dry" : "rain",
                world.get<garden::Plant>(plant).height);
  }
}
