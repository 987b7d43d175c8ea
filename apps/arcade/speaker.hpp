#pragma once

#include <cstdint>
#include <vector>

#include "arcade/events.hpp"

namespace arcade {

/// Turns `Sound` events into samples.
class Mixer {
 public:
  static constexpr int rate = 44'100;

  void play(const Sound& sound);
  std::vector<std::int16_t> next(std::size_t count);

 private:
  struct Voice {
    Sound sound;
    double seconds = 0;
    double cycles = 0;
  };

  std::vector<Voice> voices_;
};

/// Silent if there is no audio device.
class Speaker {
 public:
  Speaker();
  Speaker(const Speaker&) = delete;
  Speaker& operator=(const Speaker&) = delete;
  ~Speaker();

  void play(const Sound& sound) { mixer_.play(sound); }
  /// Call it once a frame.
  void feed();

 private:
  Mixer mixer_;
  std::uint32_t device_ = 0;
};

}  // namespace arcade
