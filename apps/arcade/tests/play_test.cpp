// The keyboard, rewinding and files, in a window that nobody sees.
#include "arcade/play.hpp"

#include <SDL.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "tetris/components.hpp"

namespace arcade {
namespace {

class Playing : public testing::Test {
 protected:
  Playing() {
    SDL_setenv("SDL_VIDEODRIVER", "dummy", 1);
    SDL_setenv("SDL_AUDIODRIVER", "dummy", 1);
  }
  ~Playing() override { std::filesystem::remove(file); }

  void open(const Options& options) {
    play.reset();
    play.emplace(tetris::game, session.emplace(tetris::game, options), file);
  }

  void hold(SDL_Keycode key, int frames) {
    SDL_Event event{};
    event.key.keysym.sym = key;
    event.type = SDL_KEYDOWN;
    SDL_PushEvent(&event);
    for (int frame = 0; frame < frames; ++frame) EXPECT_TRUE(play->frame());
    event.type = SDL_KEYUP;
    SDL_PushEvent(&event);
  }

  [[nodiscard]] std::uint64_t state() const { return weft::hash(session->world().snapshot()); }

  std::string file = testing::TempDir() + std::to_string(getpid()) + ".weft";
  std::optional<Session> session;
  std::optional<Play> play;
};

TEST_F(Playing, RewindingGoesBackAndTheRecordingFollows) {
  open({.record = file});
  hold(SDLK_SPACE, 2);
  hold(SDLK_LEFT, 2);
  const std::uint64_t earlier = state();
  hold(SDLK_SPACE, 4);
  EXPECT_EQ(session->world().count<tetris::Block>(), 4U);
  hold(SDLK_r, 2);
  EXPECT_EQ(state(), earlier);
  hold(SDLK_UP, 3);
  const std::uint64_t last = state();
  session->finish();

  open({.replay = file});
  hold(SDLK_DOWN, 3);
  hold(SDLK_r, 3);
  EXPECT_EQ(session->world().tick_count(), 0U);
  hold(SDLK_DOWN, 9);
  EXPECT_EQ(state(), last);
}

TEST_F(Playing, F5SavesAndF9LoadsAlsoWhilePaused) {
  open({});
  hold(SDLK_F9, 1);
  hold(SDLK_SPACE, 2);
  hold(SDLK_p, 1);
  const std::uint64_t saved = state();
  hold(SDLK_F5, 1);
  hold(SDLK_p, 2);
  hold(SDLK_p, 1);
  EXPECT_NE(state(), saved);
  hold(SDLK_F9, 1);
  EXPECT_EQ(state(), saved);
  hold(SDLK_ESCAPE, 0);
  EXPECT_FALSE(play->frame());
}

TEST(Mixer, PlaysASoundAtItsPitchForItsLength) {
  Mixer mixer;
  mixer.play({.from_hertz = 500, .to_hertz = 500, .milliseconds = 100});
  const std::vector<std::int16_t> samples = mixer.next(Mixer::rate / 10);
  int rises = 0;
  for (std::size_t i = 1; i < samples.size(); ++i) rises += samples[i - 1] < 0 && samples[i] > 0;
  EXPECT_NEAR(rises, 50, 1);
  EXPECT_EQ(std::ranges::count(mixer.next(100), 0), 100);
}

TEST(Screen, CutsOffWhatFallsOutside) {
  Screen screen({});
  constexpr int most = std::numeric_limits<int>::max();
  screen.draw(box(-5, -5, 6, 6, white));
  screen.draw(box(most, most, most, most, white));
  screen.draw(box(9, 9, -most, 5, white));
  screen.draw(text(most, 0, "FAR", white, most));
  EXPECT_EQ(std::ranges::count(screen.pixels(), white), Screen::zoom * Screen::zoom);
}

}  // namespace
}  // namespace arcade
