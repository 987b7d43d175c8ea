// What the host and the plugin both compile.
#pragma once

#include <string>
#include <weft/weft.hpp>

namespace game {

struct Score {
  int points = 0;
};

/// Copying or destroying one runs code, which must come from a library that is still loaded.
struct Title {
  std::string text;
};

/// The plugin exports one of these, named `game_plugin`.
struct Plugin {
  weft::Entity (*spawn_scored)(weft::World&, int points);
  weft::Entity (*spawn_titled)(weft::World&, const char* text);
  void (*double_scores)(weft::World&);
  /// These use the plugin's own `Secret`, which is in an anonymous namespace.
  void (*add_secret)(weft::World&, weft::Entity, int value);
  int (*sum_secrets)(weft::World&);
};

}  // namespace game
