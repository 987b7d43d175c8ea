#include <cstdlib>
#include <weft/persist.hpp>

struct Score {
  int points = 0;
};
WEFT_REFLECT(Score, points);

int main() {
  weft::World world;
  const weft::Entity player = world.spawn(Score{7});
  weft::save(world.snapshot(), "score.weft");
  world.destroy(player);
  weft::load(world, "score.weft");
  return world.get<Score>(player).points == 7 ? EXIT_SUCCESS : EXIT_FAILURE;
}
