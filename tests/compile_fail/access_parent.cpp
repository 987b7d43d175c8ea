// expect: weft: the transaction may not read this type
#include <weft/weft.hpp>

struct Place {
  int x = 0;
};

void mistake(weft::SharedWorld& shared) {
  shared.begin<>().each([](weft::Parent<Place>) {});
}
