#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "weft/net/peers.hpp"
#include "weft/world/world.hpp"

namespace weft {

class Protocol;

/// An event that came from another process. Each comes both as an `E` and as one of these.
template <class E>
struct From {
  PeerId peer = 0;
  E event{};
};

struct EventRules {
  /// Otherwise some may be lost. Those that come are in order, and come once.
  bool reliable = true;
  /// Otherwise only the host sends it, and a client that does is dropped.
  bool from_clients = false;
};

namespace detail {

inline constexpr std::string_view from_name = "weft::From";

struct NetworkedEvent {
  const TypeInfo* type;
  const TypeInfo* with_sender;
  EventRules rules;
  /// Moves from `event`.
  void (*emit)(World& world, PeerId sender, void* event);
};

struct ProtocolData {
  std::string name;
  std::uint32_t version;
  std::vector<NetworkedEvent> events = {};
  std::vector<Watched> components = {};
  std::vector<const TypeInfo*> resources = {};
};

inline const ProtocolData& data_of(const Protocol& protocol) noexcept;

}  // namespace detail

template <class E>
constexpr auto weft_reflection(detail::Reflecting<From<E>>* /*type*/) noexcept {
  return detail::list_members(detail::wrapped_name<detail::from_name, E>,
                              detail::name_member("peer", &From<E>::peer),
                              detail::name_member("event", &From<E>::event));
}

/// What the worlds of a `Universe` share. All must list the same types, in any order.
class Protocol {
 public:
  /// A peer with another name or version is refused.
  explicit Protocol(std::string name, std::uint32_t version = 1)
      : data_{std::move(name), version} {}

  template <class E>
  Protocol& event(EventRules rules = {}) {
    static_assert(detail::check_networked<E>());
    static_assert(!detail::Combines<E>,
                  "weft: a networked event cannot have combine, which would mix those that came "
                  "with those to be sent");
    const auto emit = [](World& world, PeerId sender, void* event) {
      world.emit(*static_cast<const E*>(event));
      world.emit(From<E>{sender, std::move(*static_cast<E*>(event))});
    };
    data_.events.push_back({&detail::type_info<E>, &detail::type_info<From<E>>, rules, emit});
    return *this;
  }

  /// Components, from the host to its clients. With any, every entity is replicated.
  template <class... Ts>
  Protocol& replicate() {
    static_assert((detail::check_networked<Ts>() && ...));
    (data_.components.push_back(detail::describe_watched<Ts>()), ...);
    return *this;
  }

  template <class... Ts>
  Protocol& replicate_resources() {
    static_assert((detail::check_networked<Ts>() && ...));
    (data_.resources.push_back(&detail::type_info<Ts>), ...);
    return *this;
  }

 private:
  friend const detail::ProtocolData& detail::data_of(const Protocol& protocol) noexcept;

  detail::ProtocolData data_;
};

inline const detail::ProtocolData& detail::data_of(const Protocol& protocol) noexcept {
  return protocol.data_;
}

}  // namespace weft
