#include "common/png.hpp"

#include <SDL.h>
#include <SDL_image.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <memory>
#include <stdexcept>
#include <system_error>
#include <vector>

namespace apps {
namespace {

[[noreturn]] void throw_unwritable(const std::string& path) {
  throw std::system_error(errno, std::generic_category(), "cannot write " + path);
}

/// In memory, because SDL_image does not notice a file write that fails.
std::vector<char> encode_png(std::span<const std::uint32_t> pixels, int width) {
  const int height = static_cast<int>(pixels.size()) / width;
  using Surface = std::unique_ptr<SDL_Surface, decltype(&SDL_FreeSurface)>;
  const Surface surface(SDL_CreateRGBSurfaceWithFormat(0, width, height, 24, SDL_PIXELFORMAT_RGB24),
                        SDL_FreeSurface);
  // Twice the raw size is more than any PNG of it takes.
  std::vector<char> bytes(2 * pixels.size_bytes());
  const std::unique_ptr<SDL_RWops, decltype(&SDL_RWclose)> stream(
      SDL_RWFromMem(bytes.data(), static_cast<int>(bytes.size())), SDL_RWclose);
  if (!surface || !stream ||
      SDL_ConvertPixels(width, height, SDL_PIXELFORMAT_RGB888, pixels.data(), width * 4,
                        SDL_PIXELFORMAT_RGB24, surface->pixels, surface->pitch) != 0 ||
      IMG_SavePNG_RW(surface.get(), stream.get(), 0) != 0) {
    throw std::runtime_error(std::string("cannot encode the screenshot: ") + SDL_GetError());
  }
  bytes.resize(static_cast<std::size_t>(SDL_RWtell(stream.get())));
  return bytes;
}

}  // namespace

void check_writable(const std::string& path) {
  std::error_code ignored;
  const bool existed = std::filesystem::exists(std::filesystem::symlink_status(path, ignored));
  if (!std::ofstream(path, std::ios::app)) {
    throw_unwritable(path);
  }
  if (!existed) {
    std::filesystem::remove(path, ignored);
  }
}

void save_png(std::span<const std::uint32_t> pixels, int width, const std::string& path) {
  const std::vector<char> bytes = encode_png(pixels, width);
  std::ofstream file(path, std::ios::binary);
  file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  file.close();
  if (!file) {
    throw_unwritable(path);
  }
}

}  // namespace apps
