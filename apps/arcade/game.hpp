#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <weft/mods.hpp>

#include "arcade/events.hpp"

namespace arcade {

/// Rows of `#` and `.`, with a space between them. A `Draw` may give those in place of a name.
struct Picture {
  std::string_view name;
  std::string_view rows;
};

/// For a game that takes mods. They run between its rules and its drawing.
struct Modding {
  weft::ModGrants (*grants)();
  void (*add_rules)(weft::DynamicSchedule& schedule);
  void (*add_drawing)(weft::DynamicSchedule& schedule);
};

/// A game keeps all its state in the world.
struct Game {
  const char* program;
  const char* description;
  const char* keys;
  std::span<const Picture> pictures;

  /// Takes a world from `new_world` to the menu, and declares the game's types.
  void (*set_up)(weft::World& world);
  void (*tick)(weft::World& world, weft::Executor& executor);
  /// What a fair player would hold in the next tick.
  Buttons (*autoplay)(const weft::World& world, weft::PeerId player);
  /// The score and the like, in one line.
  std::string (*summary)(const weft::World& world);
  const Modding* modding = nullptr;
  bool has_coop = false;
};

inline weft::World new_world(const Game& game, std::uint64_t seed) {
  weft::World world({.seed = seed});
  world.declare<Buttons, weft::PlayerInput<Buttons>, Draw, Sound, LeaveGameOver>();
  world.set_resource(Pad{});
  world.set_resource(Players{});
  world.set_resource(Mode::menu);
  game.set_up(world);
  return world;
}

/// Outside a game, it waits a moment and taps the button that goes on.
inline Buttons tap_to_go_on(const weft::World& world) {
  return {world.tick_count() % 90 == 89 ? std::uint8_t{action} : std::uint8_t{0}};
}

/// The whole program.
int run_program(const Game& game, int argc, const char* const* argv);

}  // namespace arcade
