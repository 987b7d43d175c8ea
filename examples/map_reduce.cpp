// Map and reduce: even a sum of floats has the same bits at any thread count.
#include <cstddef>
#include <cstdio>
#include <weft/weft.hpp>

struct Mass {
  float kilograms = 0;
};

struct Weigh {
  float total = 0;

  float each(const Mass& mass) const { return mass.kilograms; }
  float reduce(float a, float b) const { return a + b; }
  void finish(float sum) { total = sum; }
};

int main() {
  weft::World world;
  world.spawn_many(100'000, [](std::size_t i) { return Mass{1 / static_cast<float>(i + 1)}; });

  const weft::Schedule<Weigh> schedule;
  schedule.run(world);
  const float serial = world.resource<Weigh>().total;

  weft::ThreadPool pool(4);
  schedule.run(world, pool);
  const float parallel = world.resource<Weigh>().total;

  std::printf("total mass: %.3f kg\n", static_cast<double>(serial));
  std::printf("on four threads: %s\n", parallel == serial ? "exactly the same" : "different");
}
