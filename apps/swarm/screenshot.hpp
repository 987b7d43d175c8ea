#pragma once

#include <string>

#include "canvas.hpp"

namespace swarm {

/// Throws if no file can be written at `path`. Leaves whatever is there as it was.
void check_writable(const std::string& path);

void save_png(const Canvas& canvas, const std::string& path);

}  // namespace swarm
