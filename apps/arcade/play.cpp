#include "arcade/play.hpp"

#include <SDL.h>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <thread>
#include <utility>

namespace arcade {
namespace {

/// Beside the `Button`s.
constexpr unsigned rewind_bit = 256;

unsigned bit_of(int key) {
  constexpr std::pair<int, unsigned> bindings[] = {
      {SDLK_LEFT, left}, {SDLK_RIGHT, right},  {SDLK_UP, up},         {SDLK_DOWN, down},
      {SDLK_a, left},    {SDLK_d, right},      {SDLK_w, up},          {SDLK_s, down},
      {SDLK_z, other},   {SDLK_SPACE, action}, {SDLK_RETURN, action}, {SDLK_r, rewind_bit}};
  for (const auto& [bound, bit] : bindings) {
    if (bound == key) return bit;
  }
  return 0;
}

}  // namespace

Play::Play(const Game& game, Session& session, std::string slot)
    : game_(game),
      session_(session),
      slot_(std::move(slot)),
      display_(game.program, Screen::width, Screen::height),
      screen_(game.pictures) {}

void Play::use_slot(bool saving) {
  notice_frames_ = 90;
  try {
    if (saving) {
      weft::save(session_.world().snapshot(), slot_);
    } else {
      session_.load(slot_);
    }
    notice_ = saving ? "SAVED" : "LOADED";
    std::cout << (saving ? "saved " : "loaded ") << slot_ << '\n' << std::flush;
  } catch (const std::exception& error) {
    notice_ = saving ? "CANNOT SAVE" : "CANNOT LOAD";
    std::cerr << game_.program << ": " << error.what() << '\n';
  }
}

void Play::on_key(int key, bool is_down) {
  held_ = is_down ? held_ | bit_of(key) : held_ & ~bit_of(key);
  if (!is_down) return;
  tapped_ |= bit_of(key);
  if (key == SDLK_p && !session_.is_coop()) paused_ = !paused_;
  if (key == SDLK_F5 || key == SDLK_F9) use_slot(key == SDLK_F5);
  if (key == SDLK_ESCAPE) quit_ = true;
}

bool Play::frame() {
  if (!display_.poll([&](int key, bool is_down) { on_key(key, is_down); }) || quit_) return false;
  const unsigned buttons = held_ | std::exchange(tapped_, 0);
  const char* banner = notice_frames_ > 0 ? notice_ : "";
  notice_frames_ = std::max(0, notice_frames_ - 1);
  session_.reload_mods();
  const bool may_tick = session_.may_tick();
  if ((buttons & rewind_bit) != 0 && !session_.is_coop()) {
    session_.rewind(2);
    banner = "<< REWIND";
  } else if (paused_ || !may_tick) {
    if (*banner == '\0') banner = "PAUSED";
  } else if (session_.tick({static_cast<std::uint8_t>(buttons)})) {
    for (const Sound& sound : session_.world().last_events<Sound>()) speaker_.play(sound);
    frames_waited_ = 0;
  } else if (!session_.is_coop()) {
    banner = "END OF REPLAY";
  } else {
    tapped_ = buttons & ~held_;
    if (++frames_waited_ > 15) banner = "WAITING";
  }
  speaker_.feed();
  screen_.show(session_.world());
  if (*banner != '\0') {
    screen_.draw(box(115, 228, 90, 12, night));
    screen_.draw(centred(231, banner, gold));
  }
  display_.show(screen_.pixels(), game_.program);
  return true;
}

void Play::run() {
  using Clock = std::chrono::steady_clock;
  constexpr auto frame_time = std::chrono::nanoseconds(1'000'000'000 / 60);
  for (Clock::time_point next = Clock::now(); !session_.is_done() && frame();) {
    next = std::max(next + frame_time, Clock::now() - frame_time);
    std::this_thread::sleep_until(next);
  }
}

}  // namespace arcade
