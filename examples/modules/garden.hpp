#pragma once

#include <weft/weft.hpp>

#include "shared.hpp"

namespace garden {

struct Plant {
  int water = 0;
  int height = 0;
};

struct Drink {
  void each(Plant& plant, weft::In<Rain> showers) const;
};

struct Grow {
  using After = weft::Systems<Drink>;
  void each(Plant& plant) const;
};

using Module = weft::Module<Drink, Grow>;

}  // namespace garden
