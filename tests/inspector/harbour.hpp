// A small world with one of everything that the inspector shows.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>
#include <weft/inspector.hpp>

namespace weft::test {

struct Position {
  float x = 0, y = 0;
};
WEFT_REFLECT(Position, x, y);

/// In lanes.
struct Velocity {
  float x = 0, y = 0;
};
WEFT_REFLECT(Velocity, x, y);

enum class Rig : std::uint8_t { sloop, ketch };
WEFT_REFLECT(Rig, sloop, ketch);

struct Ship {
  std::uint8_t masts = 1;
  bool afloat = true;
  Rig rig = Rig::sloop;
  std::uint64_t serial = 0;
  std::vector<std::string> crew = {};
};
WEFT_REFLECT(Ship, masts, afloat, rig, serial, crew);

struct Tows {
  int slack = 0;
};
WEFT_REFLECT(Tows, slack);

struct Tide {
  double level = 0;
};
WEFT_REFLECT(Tide, level);

}  // namespace weft::test

template <>
struct weft::Traits<weft::test::Velocity> {
  static constexpr auto storage = Storage::lanes;
};

namespace weft::test {

struct Drag {
  void each(Velocity& v) const { v.y /= 2; }
};
struct Move {
  using After = Systems<Drag>;
  void each(Position& p, const Velocity& v) const { p = {p.x + v.x, p.y + v.y}; }
};
using Sail = Schedule<Drag, Move>;

inline constexpr const char* markup = "<script>window.ran = 1</script><img src=x>";

/// The ship is 0v1, with `x` equal to the tick. Its child is 1v1, and it tows the first buoy, 2v1.
inline World harbour(std::size_t buoys = 120) {
  World world;
  const Entity ship = world.spawn(Name{"Évangéline"}, Position{}, Velocity{1, 0},
                                  Ship{.serial = ~std::uint64_t{0}, .crew = {"Ann"}});
  world.set_parent(world.spawn(Name{markup}), ship);
  world.link(ship, world.spawn(Position{0, -1}), Tows{3});
  world.spawn_many(buoys - 1, [](std::size_t i) { return Position{0.1F, static_cast<float>(i)}; });
  world.set_resource(Tide{0.5});
  return world;
}

}  // namespace weft::test
