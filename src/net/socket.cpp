#include "net/socket.hpp"

#include <enet/enet.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace weft::detail::net {
namespace {

constexpr std::size_t channel_count = 3;
/// Beyond `max_clients`, for those that are being greeted or refused.
constexpr std::size_t spare_slots = 16;

void check_range(std::uint64_t value, std::uint64_t least, std::uint64_t most,
                 std::string_view name) {
  if (value >= least && value <= most) return;
  refuse(ErrorKind::misuse, "NetOptions::", name, " must be from ", least, " to ", most);
}

std::size_t slots_for(const NetOptions& options, bool is_host) {
  check_range(options.max_clients, 1, 4000, "max_clients");
  check_range(static_cast<std::uint64_t>(options.timeout.count()), 1, 86'400'000, "timeout");
  check_range(options.max_message_bytes, 1024, 1U << 24, "max_message_bytes");
  check_range(options.max_state_bytes, 1024, 1U << 30, "max_state_bytes");
  if (!is_host) check_range(options.port, 1, 65535, "port");
  return is_host ? options.max_clients + spare_slots : 1;
}

}  // namespace

Clock::time_point Clock::now() noexcept { return steady_clock::now(); }

void Socket::FreePacket::operator()(ENetPacket* packet) const noexcept {
  enet_packet_destroy(packet);
}

Socket::Socket(const NetOptions& options, bool is_host)
    : backlogs_(slots_for(options, is_host)),
      port_(options.port),
      patience_(static_cast<std::uint32_t>(30'000 + 4 * options.timeout.count())) {
  static const int started = enet_initialize();
  ENetAddress address{ENET_HOST_ANY, options.port};
  if (started != 0 || options.address.empty() ||
      enet_address_set_host(&address, options.address.c_str()) != 0) {
    refuse(ErrorKind::file, "cannot find the IPv4 address of '", options.address, "'");
  }
  address_ = address.host;
  // A client of this machine is not to be reached from others either.
  const bool is_loopback = ENET_NET_TO_HOST_32(address.host) >> 24 == 127;
  if (!is_host) address = {is_loopback ? ENET_HOST_TO_NET_32(0x7f000001) : ENET_HOST_ANY, 0};
  host_ = enet_host_create(&address, slots(), channel_count, 0, 0);
  if (host_ == nullptr) {
    refuse(ErrorKind::file, "cannot ", is_host ? "listen on " : "open a socket for ",
           options.address, ":", options.port, ": ", std::generic_category().message(errno));
  }
  if (is_host) port_ = host_->address.port;
  // ENet limits both ways by one number, so `send` lifts it. It ignores what is larger, so there is
  // room for a message that is only somewhat too large to be seen, and its sender told.
  host_->maximumPacketSize = is_host ? 4 * options.max_message_bytes : options.max_state_bytes;
  host_->maximumWaitingData = 2 * host_->maximumPacketSize + (1U << 20);
}

Socket::~Socket() { enet_host_destroy(host_); }

void Socket::connect() {
  reset(0);
  const ENetAddress address{address_, port_};
  ENetPeer* peer = enet_host_connect(host_, &address, channel_count, 0);
  if (peer == nullptr) raise(ErrorKind::memory, "there is not enough memory to connect");
  enet_peer_timeout(peer, 0, patience_, patience_);
}

void Socket::count_traffic() noexcept {
  traffic_.bytes_sent += std::exchange(host_->totalSentData, 0);
  traffic_.bytes_received += std::exchange(host_->totalReceivedData, 0);
}

std::optional<Socket::Arrival> Socket::next() {
  ENetEvent event;
  // A failure is of one datagram. If they go on, the peer times out.
  const bool any =
      enet_host_check_events(host_, &event) > 0 || enet_host_service(host_, &event, 0) > 0;
  count_traffic();
  if (!any) return std::nullopt;
  const auto slot = static_cast<std::size_t>(event.peer - host_->peers);
  if (event.type == ENET_EVENT_TYPE_DISCONNECT) return Arrival{Arrival::disconnected, slot};
  if (event.type == ENET_EVENT_TYPE_RECEIVE) {
    const Bytes bytes = std::as_bytes(std::span(event.packet->data, event.packet->dataLength));
    return Arrival{Arrival::message, slot, bytes, {event.packet, {}}};
  }
  // The transport keeps its own time. Jitter is not to make ENet shed unreliable messages.
  enet_peer_timeout(event.peer, 0, patience_, patience_);
  enet_peer_ping_interval(event.peer, 2000);
  enet_peer_throttle_configure(event.peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                               ENET_PEER_PACKET_THROTTLE_SCALE, 0);
  return Arrival{Arrival::connected, slot};
}

void Socket::send(std::size_t slot, Bytes message, Delivery delivery) {
  constexpr enet_uint32 lossy = ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT;
  constexpr std::pair<enet_uint8, enet_uint32> ways[] = {{0, ENET_PACKET_FLAG_RELIABLE},
                                                         {0, lossy},
                                                         {1, lossy},
                                                         {2, lossy | ENET_PACKET_FLAG_UNSEQUENCED}};
  const auto [channel, flags] = ways[static_cast<std::size_t>(delivery)];
  ENetPacket* packet = enet_packet_create(message.data(), message.size(), flags);
  if (packet == nullptr) raise(ErrorKind::memory, "there is not enough memory to send a message");
  if (delivery == Delivery::reliable) {
    backlogs_[slot] += message.size();
    packet->userData = &backlogs_[slot];
    packet->freeCallback = [](ENetPacket* freed) {
      *static_cast<std::size_t*>(freed->userData) -= freed->dataLength;
    };
  }
  const std::size_t incoming = std::exchange(host_->maximumPacketSize, message.size());
  if (enet_peer_send(host_->peers + slot, channel, packet) != 0) enet_packet_destroy(packet);
  host_->maximumPacketSize = incoming;
}

void Socket::flush() noexcept {
  enet_host_flush(host_);
  count_traffic();
}

void Socket::reset(std::size_t slot) noexcept { enet_peer_reset(host_->peers + slot); }

std::uint32_t Socket::take_bytes_received(std::size_t slot) noexcept {
  return std::exchange(host_->peers[slot].incomingDataTotal, 0);
}

std::size_t Socket::held(std::size_t slot) const noexcept {
  const ENetPeer& peer = host_->peers[slot];
  std::size_t count = 0;
  for (ENetChannel& channel : std::span(peer.channels, peer.channelCount)) {
    count += enet_list_size(&channel.incomingUnreliableCommands);
  }
  return count;
}

}  // namespace weft::detail::net
