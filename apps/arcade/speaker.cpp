#include "arcade/speaker.hpp"

#include <SDL.h>

namespace arcade {

void Mixer::play(const Sound& sound) {
  constexpr std::size_t most_voices = 8;
  if (voices_.size() == most_voices) voices_.erase(voices_.begin());
  voices_.push_back({sound});
}

std::vector<std::int16_t> Mixer::next(std::size_t count) {
  constexpr double volume = 2500;
  std::vector<std::int16_t> samples(count);
  std::erase_if(voices_, [&](Voice& voice) {
    const Sound& sound = voice.sound;
    for (std::int16_t& sample : samples) {
      if (voice.seconds * 1000 >= sound.milliseconds) return true;
      const double done = voice.seconds * 1000 / sound.milliseconds;
      voice.seconds += 1.0 / rate;
      voice.cycles += (sound.from_hertz + done * (sound.to_hertz - sound.from_hertz)) / rate;
      const auto half_cycles = static_cast<std::uint64_t>(2 * voice.cycles);
      const bool high = (sound.noise ? weft::Random(half_cycles).u64() : half_cycles) % 2 == 0;
      sample = static_cast<std::int16_t>(sample + (high ? volume : -volume) * (1 - done));
    }
    return false;
  });
  return samples;
}

Speaker::Speaker() {
  SDL_AudioSpec format{};
  format.freq = Mixer::rate;
  format.format = AUDIO_S16SYS;
  format.channels = 1;
  format.samples = 512;
  if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0) return;
  device_ = SDL_OpenAudioDevice(nullptr, 0, &format, nullptr, 0);
  SDL_PauseAudioDevice(device_, 0);
}

Speaker::~Speaker() { SDL_CloseAudioDevice(device_); }

void Speaker::feed() {
  constexpr std::size_t ahead = Mixer::rate / 20;
  const std::size_t queued = device_ == 0 ? ahead : SDL_GetQueuedAudioSize(device_) / 2;
  if (queued >= ahead) return;
  const std::vector<std::int16_t> samples = mixer_.next(ahead - queued);
  SDL_QueueAudio(device_, samples.data(), static_cast<Uint32>(2 * samples.size()));
}

}  // namespace arcade
