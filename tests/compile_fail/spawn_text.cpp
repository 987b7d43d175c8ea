// expect: weft: .* for a name, pass Name
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

void mistake(weft::World& world) { world.spawn(Position{}, "ship"); }
