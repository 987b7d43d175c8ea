// The move system of workload.hpp, as a mod.
#include <weft/guest.hpp>

namespace {

using weft::guest::field;

struct Position {
  float x, y, z;
};
struct Velocity {
  float x, y, z;
};

template <class T>
void use(const char* name, unsigned permissions) {
  weft::guest::use<T>(name, permissions, field("x", &T::x), field("y", &T::y), field("z", &T::z));
}

}  // namespace

WEFT_MOD(move) {
  use<Position>("Saved<Position>", WEFT_MAY_WRITE);
  use<Velocity>("Saved<Velocity>", WEFT_MAY_READ);
  weft::guest::system("move", [](Position& p, const Velocity& v) {
    constexpr float time_step = 1.0F / 60;
    p.x += v.x * time_step;
    p.y += v.y * time_step;
    p.z += v.z * time_step;
  });
}
