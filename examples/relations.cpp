// Relations: links between entities, with data, that are found from either end.
#include <cstdio>
#include <weft/weft.hpp>

struct DockedAt {
  int berth = 0;
};

template <>
struct weft::Traits<DockedAt> {
  static constexpr auto on_target_death = weft::TargetDeath::destroy_source;
};

int main() {
  weft::World world;
  const weft::Entity station = world.spawn(weft::Name{"Ceres"});
  world.link(world.spawn(weft::Name{"Heron"}), station, DockedAt{4});
  world.link(world.spawn(weft::Name{"Otter"}), station, DockedAt{7});
  world.spawn(weft::Name{"Stray"});

  world.each(
      [](const weft::Name& port, weft::Sources<DockedAt> ships, weft::Lookup<weft::Name> names) {
        for (const auto [ship, docked] : ships) {
          std::printf("%s is at berth %d of %s\n", names.find(ship)->text.c_str(), docked.berth,
                      port.text.c_str());
        }
      });

  world.destroy(station);
  world.each([](const weft::Name& name) { std::printf("%s survives\n", name.text.c_str()); });
}
