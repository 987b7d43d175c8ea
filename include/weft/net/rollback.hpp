#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "weft/net/peers.hpp"
#include "weft/persist/difference.hpp"
#include "weft/world/world.hpp"

namespace weft {

/// Each tick of a session has one of these events for each player, in order.
template <class Input>
struct PlayerInput {
  PeerId player = 0;
  bool present = false;  ///< False, with the default input, while nobody has that place.
  Input input{};
};

struct RollbackOptions {
  /// A peer with another name or version is refused.
  std::string name = "game";
  std::uint32_t version = 1;
  /// Ticks from giving an input to its effect, up to 30. Each peer chooses its own.
  std::uint32_t input_delay = 2;

  // The host's hold for all.
  std::uint32_t players = 2;         ///< From 2 to 4; a sync test may have 1.
  std::uint32_t max_prediction = 8;  ///< Ticks that may run on guesses, up to 60. 0 is lockstep.
  std::uint32_t hash_every = 16;     ///< Ticks between comparisons; 0 for none.
};

/// Two worlds that should be alike, and are not.
struct Desync {
  PeerId player = 0;       ///< Whose world differs from the host's. 0 in a sync test.
  std::uint64_t tick = 0;  ///< The tick count of both.
  /// `a` is the host's side, or a sync test's first run. Empty if one world had been let go.
  Difference difference;

  [[nodiscard]] std::string text() const;
};

struct RollbackStats {
  std::uint64_t rollbacks = 0;
  std::uint64_t ticks_resimulated = 0;
  NetTraffic traffic;
};

namespace detail {

inline constexpr std::string_view player_input_name = "weft::PlayerInput";

struct InputKind {
  const TypeInfo* type;
  const TypeInfo* event;
  /// Moves from `input`, which is null for an absent player.
  void (*emit)(World& world, PeerId player, void* input);
};

using RunTick = std::function<void(World& world)>;

/// What a `RollbackSession` is, whatever its input.
class Rollback {
 public:
  Rollback() = default;
  Rollback(const Rollback&) = delete;
  Rollback& operator=(const Rollback&) = delete;
  virtual ~Rollback() = default;

  /// With null, it runs no new tick.
  virtual bool advance(const void* input, const RunTick& run) = 0;
  [[nodiscard]] virtual bool settled() const = 0;
  [[nodiscard]] virtual std::uint64_t confirmed_tick() const = 0;
  [[nodiscard]] virtual RollbackStats stats() const = 0;

  PeerId player = no_peer;
  std::uint16_t port = 0;
  bool started = false;
  std::vector<PeerEvent> events;
  std::optional<Desync> desync;
};

std::unique_ptr<Rollback> make_session(World& world, const InputKind& input, bool is_host,
                                       const RollbackOptions& options, const NetOptions& net);
std::unique_ptr<Rollback> make_sync_test(World& world, const InputKind& input,
                                         const RollbackOptions& options);

}  // namespace detail

template <class Input>
constexpr auto weft_reflection(detail::Reflecting<PlayerInput<Input>>* /*type*/) noexcept {
  return detail::list_members(detail::wrapped_name<detail::player_input_name, Input>,
                              detail::name_member("player", &PlayerInput<Input>::player),
                              detail::name_member("present", &PlayerInput<Input>::present),
                              detail::name_member("input", &PlayerInput<Input>::input));
}

/// Runs one simulation on two to four peers, which send each other their inputs. The world must be
/// one that can be saved, must stay where it is, and is changed by the session alone. An `Input`
/// may take 256 bytes.
template <class Input>
class RollbackSession {
  static_assert(detail::check_networked<Input>());

 public:
  /// It starts, from this world, once all the players have joined.
  [[nodiscard]] static RollbackSession host(World& world, const RollbackOptions& options = {},
                                            const NetOptions& net = {}) {
    return RollbackSession(detail::make_session(world, kind, true, options, net));
  }
  /// The host's world replaces this one, which must know its types. It may take the place of a
  /// player who has gone.
  [[nodiscard]] static RollbackSession join(World& world, const RollbackOptions& options,
                                            const NetOptions& net) {
    return RollbackSession(detail::make_session(world, kind, false, options, net));
  }
  /// With no network, and every player giving the local input. After each tick it runs the last
  /// `max_prediction` again, and a world that comes out otherwise is a `desync`.
  [[nodiscard]] static RollbackSession sync_test(World& world,
                                                 const RollbackOptions& options = {}) {
    return RollbackSession(detail::make_sync_test(world, kind, options));
  }

  /// Call it at the tick rate. It corrects the ticks that were guessed wrongly, and runs one more.
  /// False, and no new tick, while it waits for others.
  template <class Schedule, class... Executor>
  bool advance(const Input& input, const Schedule& schedule, Executor&... executor) {
    return session_->advance(&input, [&](World& world) { schedule.run(world, executor...); });
  }
  /// The same with no new tick.
  template <class Schedule, class... Executor>
  void poll(const Schedule& schedule, Executor&... executor) {
    session_->advance(nullptr, [&](World& world) { schedule.run(world, executor...); });
  }

  [[nodiscard]] bool started() const noexcept { return session_->started; }
  /// Which one this peer is, once it has started. The host is 0.
  [[nodiscard]] PeerId player() const noexcept { return session_->player; }
  /// The ticks before this one rest on no guess.
  [[nodiscard]] std::uint64_t confirmed_tick() const { return session_->confirmed_tick(); }
  /// No tick rests on a guess, and the others have all that they need from here to get this far.
  /// So it is true before the start.
  [[nodiscard]] bool settled() const { return session_->settled(); }

  /// The latest 256 since the last call. Their peers are players.
  [[nodiscard]] std::vector<PeerEvent> take_events() { return std::exchange(session_->events, {}); }
  /// The first that this peer has learnt of. The session goes on.
  [[nodiscard]] const std::optional<Desync>& desync() const noexcept { return session_->desync; }

  [[nodiscard]] std::uint16_t port() const noexcept { return session_->port; }
  [[nodiscard]] RollbackStats stats() const { return session_->stats(); }

 private:
  static constexpr detail::InputKind kind{
      &detail::type_info<Input>, &detail::type_info<PlayerInput<Input>>,
      [](World& world, PeerId player, void* input) {
        world.emit(input == nullptr
                       ? PlayerInput<Input>{player}
                       : PlayerInput<Input>{player, true, std::move(*static_cast<Input*>(input))});
      }};

  explicit RollbackSession(std::unique_ptr<detail::Rollback> session) noexcept
      : session_(std::move(session)) {}

  std::unique_ptr<detail::Rollback> session_;
};

}  // namespace weft
