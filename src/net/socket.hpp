// All that is outside the process: ENet, with what Weft needs of it and no more, and the time.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "net/messages.hpp"
#include "weft/net/peers.hpp"

struct _ENetHost;    // NOLINT(*-reserved-identifier)
struct _ENetPacket;  // NOLINT(*-reserved-identifier)

namespace weft::detail::net {

struct Clock : std::chrono::steady_clock {
  static time_point now() noexcept;
};

/// A UDP port with numbered connections.
class Socket {
 public:
  struct FreePacket {
    void operator()(_ENetPacket* packet) const noexcept;
  };
  struct Arrival {
    enum Kind : std::uint8_t { connected, disconnected, message } kind;
    std::size_t slot;
    Bytes bytes = {};
    std::unique_ptr<_ENetPacket, FreePacket> packet = {};
  };

  /// A client's has one slot.
  Socket(const NetOptions& options, bool is_host);
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  ~Socket();

  void connect();
  /// It never waits.
  std::optional<Arrival> next();
  void send(std::size_t slot, Bytes message, Delivery delivery);
  void flush() noexcept;
  /// Forgets the connection, and tells nobody.
  void reset(std::size_t slot) noexcept;

  /// Of the reliable messages that have not been acknowledged.
  [[nodiscard]] std::size_t backlog(std::size_t slot) const noexcept { return backlogs_[slot]; }
  /// Of its datagrams since the last call.
  std::uint32_t take_bytes_received(std::size_t slot) noexcept;
  /// The messages that wait for earlier ones.
  [[nodiscard]] std::size_t held(std::size_t slot) const noexcept;

  [[nodiscard]] std::size_t slots() const noexcept { return backlogs_.size(); }
  [[nodiscard]] std::uint16_t port() const noexcept { return port_; }
  [[nodiscard]] NetTraffic traffic() const noexcept { return traffic_; }

 private:
  void count_traffic() noexcept;

  std::vector<std::size_t> backlogs_;
  _ENetHost* host_ = nullptr;
  std::uint32_t address_ = 0;
  std::uint16_t port_;
  std::uint32_t patience_;
  NetTraffic traffic_;
};

}  // namespace weft::detail::net
