// Prints rows of text, wherever they come from.
#pragma once

#include <string>
#include <vector>
#include <weft/weft.hpp>

namespace console {

/// Its entity is destroyed once it has been printed.
struct Row {
  std::vector<std::string> cells;
};

struct Print {
  // Not const, so that rows are printed in order on one thread.
  void each(weft::Entity entity, const Row& row, weft::Commands& commands);
};

using Module = weft::Module<Print>;

}  // namespace console
