// A rollback session over the network.
//
// Clients talk only to the host, which passes their inputs on. It also gives the inputs of a player
// who has gone, so all agree on the tick of that. Each message of inputs repeats those that the
// other side has not acknowledged:
//
//   the sender's tick, and how far ahead it thinks it is
//   for each player: how many of its inputs the sender knows; count, [first tick, inputs...]
#pragma once

#include <array>
#include <optional>

#include "net/audit.hpp"
#include "net/timeline.hpp"
#include "net/transport.hpp"

namespace weft::detail::net {

class Session final : public Rollback, Listener {
 public:
  Session(World& world, const InputKind& kind, bool is_host, const RollbackOptions& options,
          const NetOptions& net);

  bool advance(const void* input, const RunTick& run) override;
  [[nodiscard]] bool settled() const override;
  [[nodiscard]] std::uint64_t confirmed_tick() const override;
  [[nodiscard]] RollbackStats stats() const override;

 private:
  /// A player with whom this one exchanges messages. On a client that is only the host.
  struct Seat {
    PeerId peer = no_peer;
    bool playing = false;
    bool was_taken = false;
    std::array<std::uint64_t, most_players> acknowledged = {};
    std::uint64_t tick = 0;
    std::int64_t lead = 0;
    Clock::time_point spoken = {};
  };

  void on_peer(const PeerEvent& event) override;
  void on_message(PeerId peer, Letter letter, wire::Reader& in) override;
  void start_players();
  void take_start(wire::Reader& in);
  void fill_absent(std::uint64_t end);
  bool should_wait();
  [[nodiscard]] PeerId seat_of(PeerId peer) const;

  // In session_inputs.cpp.
  [[nodiscard]] bool sends(PeerId seat, PeerId of) const noexcept;
  void write_inputs(Writer& out, PeerId seat, bool all) const;
  void read_inputs(wire::Reader& in, PeerId seat, bool all);
  void send_inputs(bool at_once);

  World& world_;
  RollbackOptions options_;
  Inputs inputs_;
  Transport transport_;
  std::array<Seat, most_players> seats_;
  std::optional<Timeline> timeline_;
  std::optional<Audit> audit_;
  std::optional<Clock::time_point> waiting_since_;
  std::uint64_t next_pause_ = 0;
};

}  // namespace weft::detail::net
