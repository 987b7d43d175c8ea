// Writes the files that the command's tests open into the current folder, and prints a's hash.
#include <fstream>
#include <iomanip>
#include <iostream>
#include <string>
#include <vector>
#include <weft/persist.hpp>

namespace {

struct Position {
  float x = 0, y = 0;
};
WEFT_REFLECT(Position, x, y);
struct Crew {
  std::vector<std::string> names;
  weft::Entity escort;
};
WEFT_REFLECT(Crew, names, escort);
struct Docked {};
WEFT_REFLECT(Docked);
struct Score {
  std::uint64_t points = 0;
};
WEFT_REFLECT(Score, points);

void write(const char* path, const std::vector<std::byte>& bytes) {
  std::ofstream(path, std::ios::binary)
      .write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
}

void write_with_damage(const std::string& path, std::vector<std::byte> bytes) {
  write(path.c_str(), bytes);
  bytes[bytes.size() - 20] ^= std::byte{1};
  write(("flipped." + path).c_str(), bytes);
  bytes.resize(bytes.size() / 2);
  write(("cut." + path).c_str(), bytes);
}

}  // namespace

int main(int argc, char** /*argv*/) {
  weft::World world;
  const weft::Entity boat = world.spawn(Position{1, 2}, Docked{});
  const weft::Entity ship = world.spawn(Position{3, 4}, Crew{{"Zoë"}, boat}, weft::Name{"ship"});
  world.spawn();
  world.set_parent(boat, ship);
  world.set_resource(Score{~std::uint64_t{0}});
  const weft::Snapshot a = world.snapshot();
  write_with_damage("a.weft", weft::to_bytes(a));
  std::cout << std::hex << std::setfill('0') << std::setw(16) << weft::hash(a);

  world.get<Position>(ship).y = 4.5F;
  world.get<Crew>(ship).names[0] = "Ada";
  weft::save(world.snapshot(), "b.weft");
  write_with_damage("a.delta", weft::delta(a, world.snapshot()));
  weft::ReplayRecorder().save(world, "b.replay");

  if (argc > 1) {
    world.spawn_many(70'000, [](std::size_t /*i*/) { return Score{}; });
    weft::save(world.snapshot(), "large.weft");
  }
}
