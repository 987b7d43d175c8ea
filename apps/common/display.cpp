#include "common/display.hpp"

#include <SDL.h>

#include <algorithm>
#include <array>
#include <iostream>
#include <string_view>

namespace apps {
namespace {

template <class T>
T* require(T* created) {
  if (created == nullptr) {
    throw NoDisplay(SDL_GetError());
  }
  return created;
}

/// SDL falls back on these when it finds no screen. Its dummy driver counts as one if asked for.
bool shows_nothing(std::string_view driver) {
  if (driver == "dummy") {
    const char* asked = SDL_getenv("SDL_VIDEODRIVER");
    return asked == nullptr || driver != asked;
  }
  return driver == "offscreen" || driver == "evdev";
}

/// Asked first, because SDL's own search makes the Wayland library print an error.
bool lacks_desktop_session() {
#if defined(__linux__)
  return std::ranges::none_of(
      std::array{"DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "SDL_VIDEODRIVER"},
      [](const char* variable) { return SDL_getenv(variable) != nullptr; });
#else
  return false;
#endif
}

}  // namespace

Display::Video::Video() {
  if (lacks_desktop_session()) {
    throw NoDisplay("neither DISPLAY nor WAYLAND_DISPLAY is set");
  }
  SDL_SetMainReady();
  std::string problem;
  if (SDL_Init(SDL_INIT_VIDEO) != 0) {
    problem = SDL_GetError();
  } else if (const char* driver = SDL_GetCurrentVideoDriver(); shows_nothing(driver)) {
    problem = std::string("SDL has only its ") + driver + " driver";
  } else {
    SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
    return;
  }
  SDL_Quit();
  throw NoDisplay(problem);
}

Display::Video::~Video() { SDL_Quit(); }

Display::Display(const char* title, int width, int height)
    : window_(require(SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width,
                                       height, SDL_WINDOW_RESIZABLE)),
              SDL_DestroyWindow),
      renderer_(require(SDL_CreateRenderer(window_.get(), -1, 0)), SDL_DestroyRenderer),
      texture_(require(SDL_CreateTexture(renderer_.get(), SDL_PIXELFORMAT_RGB888,
                                         SDL_TEXTUREACCESS_STREAMING, width, height)),
               SDL_DestroyTexture),
      width_(width) {
  SDL_RenderSetLogicalSize(renderer_.get(), width, height);
}

bool Display::poll(const std::function<void(int, bool)>& on_key) {
  bool open = true;
  for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
    if (event.type == SDL_QUIT) open = false;
    if ((event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) && event.key.repeat == 0) {
      on_key(event.key.keysym.sym, event.type == SDL_KEYDOWN);
    }
  }
  return open;
}

void Display::show(std::span<const std::uint32_t> pixels, const std::string& title) {
  if (title != title_) {
    title_ = title;
    SDL_SetWindowTitle(window_.get(), title_.c_str());
  }
  SDL_UpdateTexture(texture_.get(), nullptr, pixels.data(), width_ * 4);
  SDL_RenderClear(renderer_.get());
  SDL_RenderCopy(renderer_.get(), texture_.get(), nullptr, nullptr);
  SDL_RenderPresent(renderer_.get());
}

bool has_display() {
  try {
    // It stays open, because an X server may restart when its last client leaves.
    static const Display::Video video;
    return true;
  } catch (const NoDisplay& reason) {
    std::cout << "no display (" << reason.what() << "): running headless\n";
    return false;
  }
}

}  // namespace apps
