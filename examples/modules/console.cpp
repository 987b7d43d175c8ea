#include "console.hpp"

#include <cstdio>

namespace console {

void Print::each(weft::Entity entity, const Row& row, weft::Commands& commands) {
  for (const std::string& cell : row.cells) std::printf("| %-16s ", cell.c_str());
  std::printf("|\n");
  commands.destroy(entity);
}

}  // namespace console
