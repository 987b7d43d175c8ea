#pragma once

#include <string>

#include "canvas.hpp"
#include "common/display.hpp"

namespace swarm {

struct Input {
  bool quit = false;
  bool toggle_pause = false;
  /// True for as long as the key is held.
  bool rewind = false;
};

/// Shows a canvas and reads the keyboard. There may be only one at a time.
class Window {
 public:
  Input poll();
  void show(const Canvas& canvas, const std::string& title) {
    display_.show(canvas.pixels(), title);
  }

 private:
  apps::Display display_{"weft-swarm", Canvas::width, Canvas::height};
  bool rewind_held_ = false;
};

}  // namespace swarm
