#include "weather.hpp"

namespace weather {

void Condense::each(Cloud& cloud) const { cloud.water += 3; }

void Pour::each(Cloud& cloud, weft::Out<Rain> rain) const {
  if (cloud.water < 5) return;
  rain.emit({cloud.water});
  cloud.water = 0;
}

}  // namespace weather
