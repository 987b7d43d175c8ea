// Peers that have passed the handshake, and that are dropped if they fall silent or misbehave.
#pragma once

#include <chrono>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "net/handshake.hpp"
#include "net/socket.hpp"

namespace weft::detail::net {

/// Between the messages that Weft itself sends to a peer, so that a simulation that runs flat out
/// stays within the host's limit.
inline constexpr std::chrono::milliseconds least_pause{3};

class Listener {
 public:
  virtual void on_peer(const PeerEvent& event) = 0;
  /// It must read all of it. An `Error` drops the peer.
  virtual void on_message(PeerId peer, Letter letter, wire::Reader& in) = 0;

 protected:
  ~Listener() = default;
};

class Transport {
 public:
  /// A client starts to connect.
  Transport(const NetOptions& options, Terms terms, bool is_host);
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  ~Transport();

  void poll(Listener& listener);
  /// One that is not joined is skipped. A message that a client may not send is an `Error`.
  void send(PeerId peer, Bytes message, Delivery delivery);
  void flush() noexcept { socket_.flush(); }
  /// The next `poll` tells the listener.
  void drop(PeerId peer, std::string_view why);
  void reconnect();

  [[nodiscard]] bool is_host() const noexcept { return is_host_; }
  [[nodiscard]] PeerId id() const noexcept { return is_host_ ? 0 : ticket_.id; }
  [[nodiscard]] std::vector<PeerId> peers() const;
  [[nodiscard]] bool has(PeerId peer) const { return joined_.contains(peer); }
  /// Whether it is joined, or could rejoin.
  [[nodiscard]] bool remembers(PeerId peer) const { return tokens_.contains(peer); }
  [[nodiscard]] std::size_t backlog(PeerId peer) const;
  [[nodiscard]] const NetOptions& options() const noexcept { return options_; }
  [[nodiscard]] const Socket& socket() const noexcept { return socket_; }

 private:
  /// The three in the middle are named for what they wait for.
  enum class Phase : std::uint8_t { idle, challenge, hello, welcome, ready, joined, closing };

  struct Link {
    Phase phase = Phase::idle;
    Nonces nonces = {};
    Ticket ticket = {};
    bool again = false;
    Clock::time_point heard = {};  ///< Unless it is joined, when it began to wait.
    Clock::time_point spoken = {};
    Clock::time_point refilled = {};
    double messages = 0;  ///< That it may still send.
    double bytes = 0;
  };

  // In transport_greeting.cpp.
  void open(std::size_t slot);
  void greet(std::size_t slot, Letter letter, wire::Reader& in);
  void admit(std::size_t slot, wire::Reader& hello);
  void join(std::size_t slot);

  void take(std::size_t slot, Bytes message, Listener& listener);
  void check_rate(std::size_t slot, std::size_t messages);
  void tend(std::size_t slot);
  void transmit(std::size_t slot, Bytes message, Delivery delivery);
  void note_end(std::size_t slot, PeerEvent::Kind kind, std::string_view why);
  /// At once, and tells nobody.
  void end(std::size_t slot, PeerEvent::Kind kind, std::string_view why);
  /// Tells the other side why.
  void dismiss(std::size_t slot, std::string_view why);
  void report(Listener& listener);

  NetOptions options_;
  bool is_host_;
  Handshake handshake_;
  Socket socket_;
  std::vector<Link> links_;
  std::map<PeerId, std::size_t> joined_;  ///< Their slots.
  std::map<PeerId, Nonce> tokens_;        ///< On the host.
  Ticket ticket_;                         ///< On a client.
  PeerId next_id_ = 1;
  std::vector<PeerEvent> events_;
};

}  // namespace weft::detail::net
