// twin FOLDER: plays the script of twin.test.js natively. It writes native.weft, goes on from
// js.weft, and prints the hashes.
#include <filesystem>
#include <iostream>
#include <vector>
#include <weft/persist.hpp>

struct Position {
  float x = 0, y = 0;
};
WEFT_REFLECT(Position, x, y);
struct Velocity {
  float x = 0, y = 1;
};
WEFT_REFLECT(Velocity, x, y);
struct Chase {
  weft::Entity prey;
  std::uint8_t marks[3] = {};
  bool keen = false;
};
WEFT_REFLECT(Chase, prey, marks, keen);
struct Tired {};
WEFT_REFLECT(Tired);
template <>
struct weft::Traits<Tired> {
  static constexpr auto storage = weft::Storage::sparse;
};
struct Fell {
  weft::Entity who;
};
WEFT_REFLECT(Fell, who);
struct Tally {
  std::int64_t falls = 0;
};
WEFT_REFLECT(Tally, falls);

struct Move {
  void each(Position& p, const Velocity& v, weft::Without<Tired> /*filter*/) const {
    p.x += v.x * 0.25F;
    p.y += v.y * 0.25F;
  }
};
struct Fall {
  void each(weft::Entity who, const Position& p, weft::Changed<Position> /*filter*/,
            weft::Out<Fell> fell, weft::Commands& commands) const {
    if (p.x < 60) return;
    fell.emit({who});
    commands.destroy(who);
    commands.spawn(Position{0, p.y}, Velocity{3, 1});
  }
};
struct Count {
  void start(weft::In<Fell> fell, weft::Res<Tally> tally) const {
    tally->falls += static_cast<std::int64_t>(fell.size());
  }
};

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const std::filesystem::path folder = argv[1];
  weft::World world({.seed = 7});
  weft::Schedule<Move, Fall, Count> schedule;
  const auto play = [&] {
    for (int tick = 0; tick < 30; ++tick) schedule.run(world);
    std::cout << weft::hash(world.snapshot()) << '\n';
  };
  world.set_resource(Tally{});
  std::vector<weft::Entity> ids;
  for (std::size_t i = 0; i < 9000; ++i) {
    ids.push_back(world.spawn(Position{static_cast<float>(i % 61), 0.1F},
                              Velocity{static_cast<float>(i % 7) / 8, -1}));
    if (i % 3 == 2) world.add(ids[i], Chase{ids[i - 1], {1, 2, 3}, true});
    if (i % 11 == 0) world.add(ids[i], Tired{});
    if (i % 100 == 99) world.set_parent(ids[i], ids[i - 2]);
    if (i % 13 == 12) world.destroy(ids[i - 5]);
  }
  std::cout << weft::hash(world.snapshot()) << '\n';
  play();
  weft::save(world.snapshot(), folder / "native.weft");
  weft::load(world, folder / "js.weft");
  play();
}
