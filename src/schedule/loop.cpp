#include "weft/schedule/loop.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <utility>

#include "base/fail.hpp"

#if !defined(WEFT_NO_THREADS)
#include <thread>
#elif __has_include(<unistd.h>)
#include <ctime>
#endif

namespace weft {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// Time this close to a whole step counts as one: 0.3 is a little less than three times 0.1.
constexpr double step_tolerance = 1e-9;

/// In seconds. A long step must not keep the stop condition from being asked.
constexpr double longest_sleep = 0.1;

[[noreturn]] void fail_seconds(std::string_view rule, double seconds) {
  char text[32];
  std::snprintf(text, sizeof(text), "%g", seconds);
  detail::fail(ErrorKind::misuse, rule, ", not ", std::string_view(text));
}

bool is_positive(double seconds) noexcept { return std::isfinite(seconds) && seconds > 0; }

/// Whether the tick that brought the count to `count` reached a multiple of `seconds`.
bool reaches_multiple(std::uint64_t count, double step, double seconds) noexcept {
  if (seconds <= step) return true;
  // Raised by a few units in the last place, so that rounding never makes a call a tick late.
  const double rate = step / seconds * (1 + 0x1p-50);
  return std::floor(static_cast<double>(count) * rate) >
         std::floor(static_cast<double>(count - 1) * rate);
}

/// Where the platform cannot sleep, it returns at once.
void sleep_for(double seconds) {
  if (seconds <= 0) return;
  [[maybe_unused]] const auto time =
      std::chrono::ceil<std::chrono::nanoseconds>(Seconds(std::min(seconds, longest_sleep)));
#if !defined(WEFT_NO_THREADS)
  std::this_thread::sleep_for(time);
#elif __has_include(<unistd.h>)
  timespec request{};
  request.tv_nsec = static_cast<long>(time.count());
  nanosleep(&request, nullptr);
#endif
}

}  // namespace

Loop::Loop(World& world, const AnySchedule& schedule, const LoopOptions& options)
    : world_(world), schedule_(schedule), options_(options) {
  if (!is_positive(options.step)) {
    fail_seconds("a Loop's step must be a positive, finite number of seconds", options.step);
  }
  if (options.max_catch_up == 0) {
    detail::fail(ErrorKind::misuse, "a Loop's max_catch_up must be at least 1, or no tick can run");
  }
}

void Loop::on_start(std::function<void(World&)> initialise) {
  check_idle("on_start");
  initialise_ = std::move(initialise);
}

void Loop::stop_when(std::function<bool(const World&)> condition) {
  check_idle("stop_when");
  condition_ = std::move(condition);
}

void Loop::on_draw(std::function<void(World&, const Frame&)> draw) {
  check_idle("on_draw");
  draw_ = std::move(draw);
}

void Loop::every(double seconds, std::function<void(World&)> callback) {
  check_idle("every");
  if (!is_positive(seconds)) {
    fail_seconds("Loop::every takes a positive, finite number of seconds", seconds);
  }
  if (!callback) detail::fail(ErrorKind::misuse, "Loop::every takes a callback that is not empty");
  intervals_.push_back({seconds, std::move(callback)});
}

Loop::Frame Loop::advance(double elapsed) {
  check_idle("advance");
  const double total = pending_ + elapsed;
  if (!std::isfinite(total) || elapsed < 0) {
    fail_seconds("Loop::advance takes an elapsed time in seconds that is finite and at least 0",
                 elapsed);
  }
  in_frame_ = true;
  const detail::Finally leave([this] { in_frame_ = false; });
  if (initialise_) {
    initialise_(world_);
    initialise_ = nullptr;
  }

  const double step = options_.step;
  pending_ = std::fmod(total, step);
  if (pending_ / step > 1 - step_tolerance) pending_ = 0;
  const double due = std::round((total - pending_) / step);

  Frame frame;
  frame.stopped = should_stop();
  while (!frame.stopped && static_cast<double>(frame.ticks) < due) {
    if (frame.ticks == options_.max_catch_up) {
      frame.dropped = total - pending_ - static_cast<double>(frame.ticks) * step;
      break;
    }
    tick();
    ++frame.ticks;
    frame.stopped = should_stop();
  }
  if (frame.stopped) pending_ = 0;
  frame.fraction = pending_ / step;
  dropped_ += frame.dropped;
  if (draw_) draw_(world_, frame);
  return frame;
}

void Loop::run() {
  check_idle("run");
  // The clock starts after a first frame, so that a slow initialiser is not caught up on.
  bool stopped = advance(0).stopped;
  for (Clock::time_point last = Clock::now(); !stopped;) {
    if (!draw_) sleep_for(options_.step - pending_ - Seconds(Clock::now() - last).count());
    const Clock::time_point now = Clock::now();
    stopped = advance(Seconds(now - last).count()).stopped;
    last = now;
  }
}

double Loop::time() const noexcept {
  return static_cast<double>(world_.tick_count()) * options_.step;
}

void Loop::check_idle(std::string_view call) const {
  if (!in_frame_) return;
  detail::fail(ErrorKind::misuse, "Loop::", call,
               " is not allowed during a frame of the same loop; call it between frames");
}

bool Loop::should_stop() const { return condition_ && condition_(world_); }

void Loop::tick() {
  if (options_.executor != nullptr) {
    schedule_.run(world_, *options_.executor);
  } else {
    schedule_.run(world_);
  }
  const std::uint64_t count = world_.tick_count();
  for (const Interval& interval : intervals_) {
    if (reaches_multiple(count, options_.step, interval.seconds)) interval.callback(world_);
  }
}

}  // namespace weft
