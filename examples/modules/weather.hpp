#pragma once

#include <weft/weft.hpp>

#include "shared.hpp"

namespace weather {

struct Cloud {
  int water = 0;
};

struct Condense {
  void each(Cloud& cloud) const;
};

struct Pour {
  using After = weft::Systems<Condense>;
  void each(Cloud& cloud, weft::Out<Rain> rain) const;
};

using Module = weft::Module<Condense, Pour>;

}  // namespace weather
