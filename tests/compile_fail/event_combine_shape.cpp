// expect: weft: an event's combine must be
#include <weft/weft.hpp>

struct Score {
  int points = 0;
  [[nodiscard]] Score combine(const Score& other) const { return {points + other.points}; }
};

void mistake(weft::World& world) { world.emit(Score{1}); }
