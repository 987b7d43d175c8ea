#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include "canvas.hpp"

struct SDL_Renderer;
struct SDL_Texture;
struct SDL_Window;

namespace swarm {

class NoDisplay : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Input {
  bool quit = false;
  bool toggle_pause = false;
  /// True for as long as the key is held.
  bool rewind = false;
};

/// Shows a canvas and reads the keyboard. There may be only one at a time.
class Window {
 public:
  /// Throws `NoDisplay` if there is nowhere to show it.
  Window();

  Input poll();
  void show(const Canvas& canvas, const std::string& title);

 private:
  struct Video {
    Video();
    Video(const Video&) = delete;
    Video& operator=(const Video&) = delete;
    ~Video();
  };

  template <class T>
  using Handle = std::unique_ptr<T, void (*)(T*)>;

  Video video_;
  Handle<SDL_Window> window_;
  Handle<SDL_Renderer> renderer_;
  Handle<SDL_Texture> texture_;
  std::string title_;
  bool rewind_held_ = false;
};

}  // namespace swarm
