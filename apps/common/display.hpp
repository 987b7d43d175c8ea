#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>

struct SDL_Renderer;
struct SDL_Texture;
struct SDL_Window;

namespace apps {

class NoDisplay : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A window that shows pixels and reads the keyboard. There may be only one at a time.
class Display {
 public:
  /// Throws `NoDisplay` if there is nowhere to show it.
  Display(const char* title, int width, int height);

  /// Calls `on_key(SDL_Keycode, is_down)` for each press and release. False if it was closed.
  bool poll(const std::function<void(int, bool)>& on_key);
  /// The pixels are 0xRRGGBB, row by row.
  void show(std::span<const std::uint32_t> pixels, const std::string& title);

 private:
  friend bool has_display();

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
  int width_;
  std::string title_;
};

/// If there is none, it says why on standard output.
bool has_display();

}  // namespace apps
