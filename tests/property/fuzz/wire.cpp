#include "wire.hpp"

#include <utility>

#include "net/socket.hpp"

weft::test::fuzz::Wire& weft::test::fuzz::the_wire() {
  static Wire wire;
  return wire;
}

// A host's `address_` is 1, and a client's is 0.
namespace weft::detail::net {

using test::fuzz::the_wire;

Clock::time_point Clock::now() noexcept { return time_point(the_wire().time); }

Socket::Socket(const NetOptions& /*options*/, bool is_host)
    : backlogs_(1), address_(is_host ? 1 : 0), port_(1), patience_(0) {}
Socket::~Socket() { reset(0); }

void Socket::connect() { the_wire().is_knocking = true; }

std::optional<Socket::Arrival> Socket::next() {
  test::fuzz::Wire& wire = the_wire();
  if (address_ == 1 && std::exchange(wire.is_knocking, false)) {
    return Arrival{Arrival::connected, 0};
  }
  auto& waiting = wire.waiting[address_];
  if (waiting.empty()) return std::nullopt;
  // A copy has no spare room, which would hide a read past its end.
  wire.delivered = test::fuzz::Bytes(waiting.front());
  waiting.pop_front();
  return Arrival{Arrival::message, 0, wire.delivered};
}

void Socket::send(std::size_t /*slot*/, Bytes message, Delivery /*delivery*/) {
  auto& sent = the_wire().waiting[1 - address_].emplace_back(message.begin(), message.end());
  if (the_wire().tap) the_wire().tap(address_ == 0, sent);
}

void Socket::reset(std::size_t /*slot*/) noexcept { the_wire().waiting[address_].clear(); }
void Socket::flush() noexcept { ++the_wire().time; }
std::uint32_t Socket::take_bytes_received(std::size_t /*slot*/) noexcept { return 0; }
std::size_t Socket::held(std::size_t /*slot*/) const noexcept { return 0; }
void Socket::FreePacket::operator()(_ENetPacket* /*packet*/) const noexcept {}

}  // namespace weft::detail::net
