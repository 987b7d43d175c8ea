// A hierarchy: each entity's place is worked out from its parent's, parents first.
#include <cstdio>
#include <weft/weft.hpp>

struct Offset {
  int x = 0;
};

struct Place {
  int x = 0;
};

struct Propagate {
  void each(Place& place, const Offset& offset, weft::Parent<Place> parent) const {
    place.x = offset.x + (parent.get() != nullptr ? parent.get()->x : 0);
  }
};

int main() {
  weft::World world;
  const weft::Entity bolt = world.spawn(weft::Name{"bolt"}, Offset{1}, Place{});
  const weft::Entity wheel = world.spawn(weft::Name{"wheel"}, Offset{20}, Place{});
  const weft::Entity car = world.spawn(weft::Name{"car"}, Offset{300}, Place{});
  world.set_parent(wheel, car);
  world.set_parent(bolt, wheel);

  weft::Schedule<Propagate>().run(world);
  std::printf("%s is at %d\n", world.path(bolt).c_str(), world.get<Place>(bolt).x);

  world.destroy(world.find_path("car/wheel"));
  std::printf("entities left: %zu\n", world.size());
}
