// Whether the peers of a session still agree.
//
// A client sends the hash of each final world. The host answers with a verdict, which for another
// hash has its own world. The client finds the difference, and reports it back.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "net/transport.hpp"
#include "weft/net/rollback.hpp"

namespace weft::detail::net {

class Audit {
 public:
  Audit(Transport& transport, std::optional<Desync>& found, std::uint32_t hash_every);

  /// On the host: a client whose world begins at this tick. On a client: itself, as peer 0.
  void begin(PeerId peer, PeerId player, std::uint64_t tick);
  void end(PeerId peer) { subjects_.erase(peer); }

  void add(const Snapshot& final_world);
  /// On a client: those that have been added since the last call.
  void send_hashes();
  void on_message(PeerId peer, Letter letter, wire::Reader& in);
  /// Every world so far has been compared.
  [[nodiscard]] bool settled() const;

 private:
  struct Sample {
    std::uint64_t hash;
    Snapshot world;  ///< Let go after a while.
  };
  struct Subject {
    PeerId player;
    std::uint64_t next;  ///< The tick of the next world to compare.
    std::deque<std::uint64_t> hashes = {};
    bool differs = false;
    bool reported = false;
  };

  void judge(PeerId peer, Subject& subject);
  void take_verdict(Subject& subject, wire::Reader& in);
  void note(Subject& subject, Difference difference);
  void trim();

  Transport& transport_;
  std::optional<Desync>& found_;
  std::uint32_t every_;
  std::map<std::uint64_t, Sample> samples_;
  std::map<PeerId, Subject> subjects_;
  Writer unsent_;
};

}  // namespace weft::detail::net
