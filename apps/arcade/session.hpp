#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <weft/inspector.hpp>
#include <weft/persist.hpp>

#include "arcade/coop.hpp"
#include "arcade/game.hpp"
#include "common/mods.hpp"

namespace arcade {

struct Options {
  bool headless = false;
  bool autoplay = false;
  std::optional<std::uint64_t> ticks = {};
  std::uint64_t seed = 1;
  std::size_t threads = 1;
  std::optional<std::string> load = {};
  std::optional<std::string> save = {};
  std::optional<std::string> record = {};
  std::optional<std::string> replay = {};
  std::optional<std::string> screenshot = {};
  std::optional<std::uint16_t> inspect = {};
  apps::ModFlags mods = {};
  CoopFlags coop = {};
};

/// One run of a game: its world, its past, and where its input comes from and goes to.
class Session {
 public:
  Session(const Game& game, const Options& options);

  /// One tick, with the player's buttons unless a replay or autoplay has its own. False, and no
  /// tick, at the end of a replay or while it waits for the other player.
  bool tick(Buttons buttons);
  /// Goes back that many ticks, or as far as the history reaches.
  void rewind(std::uint64_t ticks);
  /// Serves the inspector, if there is one. False while it has paused the game.
  bool may_tick() { return !inspector_ || inspector_->poll(world_); }

  /// Takes the mods whose files have changed, unless it records or replays. The past is then
  /// dropped, since it is of other rules.
  void reload_mods();

  /// Throws, and changes nothing, if the file is not a save of this game.
  void load(const std::string& path);
  /// Writes the recording, if one was asked for, or lets the other player catch up.
  void finish();

  /// Whether `Options::ticks` have passed since the start.
  [[nodiscard]] bool is_done() const {
    return (!coop_ || coop_->started()) && world_.tick_count() >= last_tick_;
  }
  /// It can then be neither paused nor rewound.
  [[nodiscard]] bool is_coop() const { return coop_.has_value(); }
  [[nodiscard]] const weft::World& world() const { return world_; }

 private:
  void stop_after(std::uint64_t ticks);
  void run(weft::World& world);
  bool tick_together(Buttons buttons);

  const Game& game_;
  Options options_;
  weft::World world_;
  weft::ThreadPool pool_;
  apps::Mods mods_;
  weft::DynamicSchedule modded_;                 ///< Empty with no mods.
  weft::History history_{std::size_t{60} * 60};  ///< A minute.
  std::optional<weft::ReplayRecorder> recorder_;
  std::optional<weft::Replay> replay_;
  std::optional<weft::Inspector> inspector_;
  std::optional<Coop> coop_;
  std::uint64_t last_tick_ = ~std::uint64_t{0};
};

}  // namespace arcade
