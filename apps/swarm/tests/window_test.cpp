#include <SDL.h>
#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <thread>

#include "loops.hpp"

namespace swarm {
namespace {

struct Counter {
  std::uint64_t ticks = 0;
};
WEFT_REFLECT(Counter, ticks);

struct Count {
  void each(Counter& counter) const { ++counter.ticks; }
};

/// Each is called inside a transaction, with the tick count that it sees.
struct Script {
  std::function<void(std::uint64_t)> after_tick = [](std::uint64_t /*tick*/) {};
  std::function<void(std::uint64_t)> in_frame = [](std::uint64_t /*tick*/) {};
};

/// Every entity counts the ticks, so a frame that mixed two ticks would show it.
class ScriptedScene final : public Scene {
 public:
  explicit ScriptedScene(const Script& script) : script_(&script) {}

  void populate(weft::World& world, std::size_t entities, std::uint64_t /*seed*/) override {
    world.spawn_many(entities, [](std::size_t /*index*/) { return Counter{}; });
  }

  void tick(weft::World& world, weft::Executor& executor) override {
    schedule_.run(world, executor);
    script_->after_tick(world.tick_count());
  }

  void draw(const weft::SharedWorld& world, Canvas& /*canvas*/) const override {
    const auto view = world.begin<weft::Read<Counter>>();
    const std::uint64_t tick = view.tick_count();
    script_->in_frame(tick);
    std::size_t in_step = 0;
    view.each([&](const Counter& counter) { in_step += counter.ticks == tick ? 1U : 0U; });
    EXPECT_EQ(in_step, view.size()) << "at tick " << tick;
  }

 private:
  const Script* script_;
  weft::Schedule<Count> schedule_;
};

void send(SDL_EventType type, SDL_Keycode key) {
  SDL_Event event{};
  event.type = type;
  event.key.keysym.sym = key;
  ASSERT_EQ(SDL_PushEvent(&event), 1) << SDL_GetError();
}

/// A thread that never gets there fails by the test's timeout.
void wait_until(const std::function<bool()>& reached) {
  while (!reached()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

class InWindow : public testing::Test {
 protected:
  static void SetUpTestSuite() { SDL_setenv("SDL_VIDEODRIVER", "dummy", 1); }

  void run(std::optional<std::uint64_t> ticks = {}) {
    options.ticks = ticks;
    run_in_window(simulation, window, options);
  }

  void expect_failure(const char* message) {
    try {
      run();
      ADD_FAILURE() << "nothing was thrown";
    } catch (const std::runtime_error& error) {
      EXPECT_STREQ(error.what(), message);
    }
  }

  Options options{.scene = "", .entities = 20'000, .ticks = {}, .threads = 2, .screenshot = {}};
  Script script;
  Simulation simulation{options, std::make_unique<ScriptedScene>(script)};
  Window window;
};

TEST_F(InWindow, DrawingGoesOnDuringATick) {
  std::atomic<int> frames = 0;
  script.after_tick = [&](std::uint64_t /*tick*/) {
    wait_until([&, before = frames.load()] { return frames >= before + 3; });
  };
  script.in_frame = [&](std::uint64_t /*tick*/) { ++frames; };
  run(3);
  EXPECT_EQ(simulation.tick_count(), 3U);
}

TEST_F(InWindow, TicksGoOnDuringAFrame) {
  std::atomic<bool> drawing = false;
  script.after_tick = [&](std::uint64_t /*tick*/) { wait_until([&] { return drawing.load(); }); };
  script.in_frame = [&](std::uint64_t /*tick*/) {
    drawing = true;
    wait_until([&] { return simulation.tick_count() == 20; });
  };
  run(20);
  EXPECT_EQ(simulation.tick_count(), 20U);
}

TEST_F(InWindow, HoldingRGoesBackToTheStartAndReleasingItGoesOn) {
  enum { running, rewinding, running_again } phase = running;
  script.in_frame = [&](std::uint64_t tick) {
    if (phase == running && tick >= 20) {
      send(SDL_KEYDOWN, SDLK_r);
      phase = rewinding;
    } else if (phase == rewinding && tick == 0) {
      send(SDL_KEYUP, SDLK_r);
      phase = running_again;
    } else if (phase == running_again && tick >= 5) {
      send(SDL_KEYDOWN, SDLK_ESCAPE);
    }
  };
  run();
  EXPECT_EQ(phase, running_again);
}

TEST_F(InWindow, ATapOfRDuringATickStillRewinds) {
  std::atomic<bool> in_slow_tick = false;
  std::atomic<int> frames_since_tap = 0;
  std::uint64_t ticks_run = 0;
  script.after_tick = [&](std::uint64_t tick) {
    if (++ticks_run == 5) {
      in_slow_tick = true;
      wait_until([&] { return frames_since_tap >= 3; });
    } else if (ticks_run == 6) {
      EXPECT_LT(tick, 5U);
    }
  };
  script.in_frame = [&](std::uint64_t /*tick*/) {
    if (in_slow_tick && frames_since_tap++ == 0) {
      send(SDL_KEYDOWN, SDLK_r);
      send(SDL_KEYUP, SDLK_r);
    }
  };
  run(6);
}

TEST_F(InWindow, SpacePausesAndResumes) {
  std::atomic<int> frames = 0;
  // The one tick that may begin before the key is read lasts until it has been.
  script.after_tick = [&](std::uint64_t /*tick*/) { wait_until([&] { return frames > 0; }); };
  script.in_frame = [&](std::uint64_t tick) {
    if (++frames == 10) {
      EXPECT_LE(tick, 1U);
      send(SDL_KEYDOWN, SDLK_SPACE);
    }
  };
  send(SDL_KEYDOWN, SDLK_SPACE);
  run(4);
  EXPECT_GE(frames, 10);
  EXPECT_EQ(simulation.tick_count(), 4U);
}

TEST_F(InWindow, AHistoryOfZeroKeepsNothing) {
  options.history_mebibytes = 0;
  run(3);
  simulation.rewind(3);
  EXPECT_EQ(simulation.tick_count(), 3U);
}

TEST_F(InWindow, ATickThatThrowsEndsTheRunAndIsTakenBack) {
  script.after_tick = [](std::uint64_t tick) {
    if (tick == 3) {
      throw std::runtime_error("bad tick");
    }
  };
  expect_failure("bad tick");
  EXPECT_EQ(simulation.tick_count(), 2U);
}

TEST_F(InWindow, AFrameThatThrowsEndsTheRun) {
  script.in_frame = [](std::uint64_t tick) {
    if (tick >= 3) {
      throw std::runtime_error("bad frame");
    }
  };
  expect_failure("bad frame");
}

}  // namespace
}  // namespace swarm
