// Saves: a world that one release of a game saved is loaded by the next, whose types have changed.
#include <cstdio>
#include <filesystem>
#include <string>
#include <weft/persist.hpp>

namespace last_year {

struct Life {
  int hp = 0;
  int luck = 0;
};
WEFT_REFLECT(Life, hp, luck);

}  // namespace last_year

struct Health {
  double points = 0;
  int armour = 5;
};
WEFT_REFLECT(Health, points, armour);

template <>
struct weft::Traits<Health> {
  static constexpr std::string_view aliases[] = {"Life"};
  static constexpr Renamed renamed[] = {{"hp", "points"}};
};

int main() {
  weft::World old;
  const weft::Entity hero = old.spawn(last_year::Life{80, 3});
  weft::save(old.snapshot(), "hero.weft");

  weft::World world;
  world.declare<Health>();
  for (const std::string& name : weft::load(world, "hero.weft").unknown) {
    std::printf("dropped %s\n", name.c_str());
  }
  std::printf("%s", world.describe(hero).c_str());
  std::filesystem::remove("hero.weft");
}
