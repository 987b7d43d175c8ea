#include "window.hpp"

#include <SDL.h>

namespace swarm {

Input Window::poll() {
  Input input;
  const bool open = display_.poll([&](int key, bool down) {
    if (key == SDLK_r || key == SDLK_LEFT) {
      rewind_held_ = down;
      input.rewind = input.rewind || down;  // A tap shorter than a frame counts too.
    } else if (down && key == SDLK_SPACE) {
      input.toggle_pause = !input.toggle_pause;
    } else if (down && key == SDLK_ESCAPE) {
      input.quit = true;
    }
  });
  input.quit = input.quit || !open;
  input.rewind = input.rewind || rewind_held_;
  return input;
}

}  // namespace swarm
