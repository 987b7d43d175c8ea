#pragma once

#include <string>

#include "arcade/screen.hpp"
#include "arcade/session.hpp"
#include "arcade/speaker.hpp"
#include "common/display.hpp"

namespace arcade {

/// A session in a window, with the keyboard and sound.
class Play {
 public:
  /// F5 and F9 use the file `slot`. Throws `apps::NoDisplay` if there is nowhere to show it.
  Play(const Game& game, Session& session, std::string slot);

  /// Sixty frames a second, until the player quits or the session is done.
  void run();
  /// False if the player has quit.
  bool frame();

 private:
  void on_key(int key, bool is_down);
  void use_slot(bool saving);

  const Game& game_;
  Session& session_;
  std::string slot_;
  apps::Display display_;
  Speaker speaker_;
  Screen screen_;

  unsigned held_ = 0;
  unsigned tapped_ = 0;  ///< Since the last frame, so that a short tap counts.
  bool paused_ = false;
  bool quit_ = false;
  const char* notice_ = "";
  int notice_frames_ = 0;
  std::uint64_t frames_waited_ = 0;  ///< For the other player.
};

}  // namespace arcade
