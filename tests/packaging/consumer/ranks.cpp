#include <cstdlib>
#include <weft/cluster.hpp>

struct Position {
  float x = 0;
};
WEFT_REFLECT(Position, x);

int main() {
  weft::World world;
  world.spawn(Position{});
  weft::Cluster cluster(world, weft::Axis([](const Position& p) { return p.x; }, 1));
  cluster.divide();
  return cluster.size() == 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
