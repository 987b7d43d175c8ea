// A world, its players' inputs and its past, with no network.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "net/messages.hpp"
#include "weft/net/rollback.hpp"
#include "weft/world/history.hpp"
#include "wire/codec.hpp"

namespace weft::detail::net {

inline constexpr std::uint32_t most_players = 4;
inline constexpr std::uint32_t most_prediction = 60;
inline constexpr std::size_t largest_input = 256;

/// An option that is out of range is an `Error`.
void check_options(const RollbackOptions& options, std::uint32_t least_players);

/// Inputs in the form in which they are sent. That of an absent player is empty.
class Inputs {
 public:
  /// Declares the event in the world.
  Inputs(World& world, const InputKind& kind);

  [[nodiscard]] std::string encode(const void* input) const;
  [[nodiscard]] std::string by_default() const;
  void check(std::string_view input) const;
  void emit(World& world, PeerId player, std::string_view input) const;
  [[nodiscard]] const wire::Codec& codec() const noexcept { return codec_; }

 private:
  InputKind kind_;
  wire::Codec codec_;
};

/// One player's inputs, for consecutive ticks.
struct Stream {
  [[nodiscard]] std::uint64_t end() const noexcept { return first + known.size(); }
  /// Past the end, it is the guess: the last one again.
  [[nodiscard]] const std::string& at(std::uint64_t tick) const {
    return tick < end() ? known[static_cast<std::size_t>(tick - first)] : last;
  }

  std::uint64_t first = 0;
  std::deque<std::string> known;
  std::string last;
};

class Timeline {
 public:
  /// It begins at the world's tick.
  Timeline(World& world, const Inputs& inputs, const RollbackOptions& options);

  /// The player's next input.
  void add(PeerId player, std::string input);
  /// Runs again the ticks that were guessed wrongly.
  void repair(const RunTick& run);
  /// One tick, after `repair`.
  void step(const RunTick& run);
  /// Forgets the inputs before this tick, unless it needs them itself.
  void trim(std::uint64_t tick);

  /// The worlds whose ticks are multiples of `hash_every`, each once, when they are final.
  std::vector<Snapshot> take_final() { return std::exchange(final_, {}); }
  /// The latest that is final and has a frame, after `repair`.
  [[nodiscard]] Snapshot confirmed_world() const { return world_at(frame_for(confirmed())); }

  [[nodiscard]] std::uint64_t now() const noexcept { return now_; }
  /// All inputs are known before this tick, which may be still to come.
  [[nodiscard]] std::uint64_t known() const noexcept;
  [[nodiscard]] std::uint64_t confirmed() const noexcept { return std::min(known(), now_); }
  [[nodiscard]] const Stream& stream(PeerId player) const { return streams_[player]; }

  RollbackStats stats;

 private:
  [[nodiscard]] Snapshot world_at(std::uint64_t tick) const;
  [[nodiscard]] std::uint64_t frame_for(std::uint64_t tick) const noexcept;
  void run_one(const RunTick& run, bool wants_frame);
  void collect_final(std::uint64_t up_to);

  World& world_;
  const Inputs& inputs_;
  std::uint32_t hash_every_;
  History history_;
  std::vector<Stream> streams_;
  std::uint64_t now_;
  std::uint64_t next_final_;
  std::optional<std::uint64_t> wrong_from_;
  std::vector<Snapshot> final_;
};

}  // namespace weft::detail::net
