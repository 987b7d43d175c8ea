#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <weft/net/rollback.hpp>

#include "arcade/game.hpp"

namespace arcade {

struct CoopFlags {
  [[nodiscard]] bool any() const { return host || join; }

  std::optional<std::uint16_t> host = {};
  std::optional<std::string> join = {};  ///< HOST:PORT
  std::string listen = "127.0.0.1";
  std::string secret = {};
};

/// A game for two, over the network. It prints who comes and goes.
class Coop {
 public:
  Coop(const Game& game, weft::World& world, weft::Executor& executor, const CoopFlags& flags);

  /// False while it waits for the other player. Throws if it could not join.
  bool tick(Buttons buttons);
  /// Waits a few seconds at most for the last ticks to be final. Throws if the games differ.
  void finish();

  [[nodiscard]] bool started() const { return session_.started(); }
  [[nodiscard]] weft::PeerId player() const { return session_.player(); }

 private:
  /// A game's tick, as a schedule.
  struct Rules {
    void run(weft::World& world) const { game.tick(world, executor); }

    const Game& game;
    weft::Executor& executor;
  };

  void report();

  Rules rules_;
  weft::RollbackSession<Buttons> session_;
  bool has_told_of_desync_ = false;
};

}  // namespace arcade
