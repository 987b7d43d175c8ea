// expect: weft: diff compares values
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};
struct Owner {
  Position position;
  ~Owner();
};

bool mistake(const weft::Snapshot& a) { return weft::diff<Owner>(a, a).empty(); }
