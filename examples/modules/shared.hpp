// All that the weather and garden libraries have in common.
#pragma once

struct Rain {
  int millimetres = 0;
};
