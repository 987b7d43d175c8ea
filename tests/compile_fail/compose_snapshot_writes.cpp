// expect: weft: a composed query that writes needs a World
#include <weft/compose.hpp>

struct Position {
  float x = 0;
};

void mistake(const weft::Snapshot& snapshot) {
  weft::fetch<Position>().write<Position>().run(snapshot);
}
