#include "interface.hpp"

namespace {

struct Secret {
  int value = 0;
};

weft::Entity spawn_scored(weft::World& world, int points) {
  return world.spawn(game::Score{points});
}

weft::Entity spawn_titled(weft::World& world, const char* text) {
  return world.spawn(game::Title{text});
}

void double_scores(weft::World& world) {
  world.each([](game::Score& score) { score.points *= 2; });
}

void add_secret(weft::World& world, weft::Entity entity, int value) {
  world.add(entity, Secret{value});
}

int sum_secrets(weft::World& world) {
  int sum = 0;
  world.each([&](const Secret& secret) { sum += secret.value; });
  return sum;
}

}  // namespace

extern "C" [[gnu::visibility("default")]] const game::Plugin game_plugin{
    spawn_scored, spawn_titled, double_scores, add_secret, sum_secrets};
