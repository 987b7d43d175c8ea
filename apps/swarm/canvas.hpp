#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace swarm {

/// In linear light, where 1 is the full brightness of one splat.
struct Colour {
  float red = 0, green = 0, blue = 0;

  friend Colour operator+(Colour a, Colour b) {
    return {a.red + b.red, a.green + b.green, a.blue + b.blue};
  }
  friend Colour operator*(Colour a, float factor) {
    return {a.red * factor, a.green * factor, a.blue * factor};
  }
};

/// A colour as three fixed-point fields of one word, so that a splat is one integer addition.
class Light {
 public:
  Light() = default;
  explicit Light(Colour colour)
      : bits_(field(colour.red) | field(colour.green) << width | field(colour.blue) << 2 * width) {}

  [[nodiscard]] Colour colour() const { return {channel(0), channel(1), channel(2)}; }

  /// `factor` must be small: a few hundred at most.
  [[nodiscard]] Light times(unsigned factor) const { return Light(bits_ * factor); }

  /// Ignored once any field is half full, so that none carries into the next.
  void add(Light other) { bits_ += (bits_ & lowest_bits << (width - 1)) == 0 ? other.bits_ : 0; }

 private:
  static constexpr unsigned width = 21;
  static constexpr float one = 255;
  static constexpr std::uint64_t lowest_bits = 1ULL | 1ULL << width | 1ULL << 2 * width;

  explicit Light(std::uint64_t bits) : bits_(bits) {}

  static std::uint64_t field(float value) { return static_cast<std::uint64_t>(value * one); }

  [[nodiscard]] float channel(unsigned index) const {
    const auto value = static_cast<std::int32_t>((bits_ >> index * width) & ((1U << width) - 1));
    return static_cast<float>(value) * (1 / one);
  }

  std::uint64_t bits_ = 0;
};

/// Gathers light point by point, like film, and turns it into pixels. It needs no display.
class Canvas {
 public:
  static constexpr int width = 1280;
  static constexpr int height = 720;

  Canvas();

  /// A point off the canvas is ignored.
  void splat(float x, float y, Light light) {
    if (x >= 0 && x < width && y >= 0 && y < height) {
      const int index = static_cast<int>(y) * width + static_cast<int>(x);
      film_[static_cast<std::size_t>(index)].add(light);
    }
  }

  /// Makes `pixels` from the light gathered, scaled by `exposure` and with a glow around what is
  /// bright, and clears the film for the next picture.
  void develop(float exposure);

  /// 0x00RRGGBB, row by row from the top.
  [[nodiscard]] std::span<const std::uint32_t> pixels() const { return pixels_; }

 private:
  void gather_glow(float exposure);

  std::vector<Light> film_;
  std::vector<Colour> glow_;
  std::vector<Colour> scratch_;
  std::vector<std::uint32_t> pixels_;
};

}  // namespace swarm
