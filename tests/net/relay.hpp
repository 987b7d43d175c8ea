// A bad network, on loopback.
#pragma once

#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <chrono>
#include <map>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>
#include <weft/weft.hpp>

namespace weft::test {

/// Each way, it loses 10% of datagrams, repeats 5%, and delays each by 100 ms, give or take 25,
/// which reorders them.
class Relay {
 public:
  Relay(std::uint16_t host_port, std::uint64_t seed) : host_port_(host_port), random_(seed) {}

  /// For clients to join.
  [[nodiscard]] std::uint16_t port() const { return front_.port; }

 private:
  using Clock = std::chrono::steady_clock;

  static sockaddr_in loopback(std::uint16_t port) {
    return {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
  }

  struct Port {
    Port() {
      sockaddr_in address = loopback(0);
      socklen_t size = sizeof(address);
      auto* plain = reinterpret_cast<sockaddr*>(&address);
      if (bind(socket, plain, size) != 0 || getsockname(socket, plain, &size) != 0) {
        throw std::runtime_error("the relay has no port");
      }
      port = ntohs(address.sin_port);
    }
    Port(const Port&) = delete;
    Port& operator=(const Port&) = delete;
    ~Port() { close(socket); }

    int socket = ::socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    std::uint16_t port = 0;
  };

  struct Datagram {
    const Port* from;
    std::uint16_t to;
    std::string bytes;
  };

  /// `route` takes the sender's port, and gives the way on.
  template <class Route>
  void take_from(const Port& port, const Route& route) {
    char bytes[4096];
    sockaddr_in sender{};
    for (socklen_t size = sizeof(sender);;) {
      const ssize_t length = recvfrom(port.socket, bytes, sizeof(bytes), 0,
                                      reinterpret_cast<sockaddr*>(&sender), &size);
      if (length < 0) return;
      Datagram datagram = route(ntohs(sender.sin_port));
      datagram.bytes.assign(bytes, static_cast<std::size_t>(length));
      const int luck = random_.below(100);
      for (int copies = luck < 10 ? 0 : luck < 15 ? 2 : 1; copies > 0; --copies) {
        waiting_.emplace(Clock::now() + std::chrono::milliseconds(75 + random_.below(51)),
                         datagram);
      }
    }
  }

  void run(const std::stop_token& stop) {
    for (; !stop.stop_requested(); poll(nullptr, 0, 1)) {
      take_from(front_,
                [&](std::uint16_t client) { return Datagram{&backs_[client], host_port_, {}}; });
      for (const auto& back : backs_) {
        take_from(back.second,
                  [&](std::uint16_t /*host*/) { return Datagram{&front_, back.first, {}}; });
      }
      for (; !waiting_.empty() && waiting_.begin()->first <= Clock::now();
           waiting_.erase(waiting_.begin())) {
        const Datagram& due = waiting_.begin()->second;
        const sockaddr_in to = loopback(due.to);
        sendto(due.from->socket, due.bytes.data(), due.bytes.size(), 0,
               reinterpret_cast<const sockaddr*>(&to), sizeof(to));
      }
    }
  }

  std::uint16_t host_port_;
  Random random_;
  Port front_;
  std::map<std::uint16_t, Port> backs_;  ///< By the client's port.
  std::multimap<Clock::time_point, Datagram> waiting_;
  std::jthread thread_{[this](const std::stop_token& stop) { run(stop); }};
};

}  // namespace weft::test
