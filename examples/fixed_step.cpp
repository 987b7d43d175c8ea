// A fixed-step loop: frames of any length become ticks of one length.
#include <cstdio>
#include <weft/loop.hpp>

constexpr double step = 0.1;

struct Ball {
  double previous = 0;
  double position = 0;
};

struct Roll {
  void each(Ball& ball) const {
    ball.previous = ball.position;
    ball.position += 10 * step;
  }
};

int main() {
  weft::World world;
  const weft::Schedule<Roll> schedule;
  weft::Loop loop(world, schedule, {.step = step, .max_catch_up = 4});

  loop.on_start([](weft::World& fresh) { fresh.spawn(Ball{}); });
  loop.stop_when([](const weft::World& now) { return now.tick_count() == 10; });
  loop.every(0.5, [&](weft::World&) { std::printf("%.1f s simulated\n", loop.time()); });
  loop.on_draw([](const weft::World& now, const weft::Loop::Frame& frame) {
    now.each([&](const Ball& ball) {
      const double shown = ball.previous + (ball.position - ball.previous) * frame.fraction;
      std::printf("ball drawn at %.1f, %.1f s dropped\n", shown, frame.dropped);
    });
  });

  // Made-up frame times, one of them a stall. loop.run() would take them from the clock.
  for (const double elapsed : {0.12, 0.05, 0.16, 1.0, 0.4, 0.4}) {
    if (loop.advance(elapsed).stopped) break;
  }
}
