#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "weft/net/protocol.hpp"
#include "weft/query/query.hpp"

namespace weft {
namespace detail {

/// Clears, by slot, the bytes of the entities that a client is not to see.
using Interest = std::function<void(const World& world, std::uint8_t* visible)>;

template <class Filter, class... Ps>
Interest make_interest(Filter filter, TypeList<Ps...> /*parameters*/) {
  return [filter = std::move(filter)](const World& world, std::uint8_t* visible) {
    world.each([&filter, visible](Entity entity, const Disabled* /*too*/, const Prefab* /*too*/,
                                  Ps... parameters) {
      visible[entity.index()] = filter(parameters...) ? 1 : 0;
    });
  };
}

}  // namespace detail

/// Joins a world to those of other processes: one host, and its clients. The world must stay where
/// it is, and outlive this. One thread uses it at a time, and no call waits for the network.
class Universe {
 public:
  /// An address or a port that cannot be had is an `Error`.
  [[nodiscard]] static Universe host(World& world, const Protocol& protocol,
                                     const NetOptions& options = {});
  /// Starts to connect. A `PeerEvent` tells how that ends.
  [[nodiscard]] static Universe join(World& world, const Protocol& protocol,
                                     const NetOptions& options);
  Universe(Universe&& other) noexcept;
  Universe& operator=(Universe&& other) noexcept;
  /// Says goodbye. What has not arrived by then is lost; see `caught_up`.
  ~Universe();

  /// Updates the replicas, and emits the events that have come, and each `PeerEvent`, as input.
  void receive();
  /// After each tick: sends its networked events, and from the host what has changed. A
  /// tick whose events were missed, since another followed it first, is an `Error`.
  void send();
  /// `receive`, one tick, and `send`.
  template <class Schedule, class... Executor>
  void run(const Schedule& schedule, Executor&... executor) {
    receive();
    schedule.run(world(), executor...);
    send();
  }

  /// To one peer, with the next `send`. It is not emitted here. One that has gone is skipped.
  template <class E>
  void send_to(PeerId peer, const E& event) {
    post(peer, detail::type_info<E>, &event);
  }

  /// On the host: of the entities that match the filter's signature, the client gets only those
  /// for which it is true. It runs in each `send`, and stays through a rejoin.
  template <class Filter>
  void set_interest(PeerId client, Filter filter) {
    using Parameters = typename detail::FunctionOf<Filter>::Parameters;
    store_interest(client, detail::make_interest(std::move(filter), Parameters{}));
  }
  void clear_interest(PeerId client) { store_interest(client, nullptr); }

  /// Tells the peer why, and forgets it.
  void disconnect(PeerId peer, std::string_view why);
  /// On a client: connects again. It keeps its id, and the handles of its replicas.
  void rejoin();

  /// `no_peer` on a client that has not yet joined.
  [[nodiscard]] PeerId id() const noexcept;
  /// Those that are joined now, ascending. For a client, that is the host or none.
  [[nodiscard]] std::vector<PeerId> peers() const;
  /// Whether the peer has acknowledged every reliable event and every change so far.
  [[nodiscard]] bool caught_up(PeerId peer) const;
  [[nodiscard]] std::uint16_t port() const noexcept;
  [[nodiscard]] NetTraffic traffic() const noexcept;

  /// On a client: from an entity of the host's to its replica, and back. Null if there is none.
  [[nodiscard]] Entity replica_of(Entity original) const;
  [[nodiscard]] Entity original_of(Entity replica) const;
  /// On a client: the host's tick count when it sent the last change that has come.
  [[nodiscard]] std::uint64_t host_tick() const;

 private:
  class Node;

  explicit Universe(std::unique_ptr<Node> node) noexcept;
  [[nodiscard]] World& world() const noexcept;
  void post(PeerId peer, const detail::TypeInfo& type, const void* event);
  void store_interest(PeerId client, detail::Interest interest);

  std::unique_ptr<Node> node_;
};

}  // namespace weft
