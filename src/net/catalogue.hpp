// A protocol's types, in the order of their names, which gives both sides the same numbers.
#pragma once

#include <vector>

#include "net/handshake.hpp"
#include "weft/net/protocol.hpp"
#include "wire/codec.hpp"

namespace weft::detail::net {

template <class Declared>
struct Listed : Declared {
  wire::Codec codec;
};

/// What can change in an entity. The components follow, in their order.
enum Part : std::uint32_t { part_whole, part_parent, first_component };

struct Catalogue {
  /// Declares the types in the world.
  Catalogue(const ProtocolData& protocol, World& world);

  [[nodiscard]] bool replicates() const noexcept {
    return components.size() + resources.size() != 0;
  }

  std::vector<Listed<NetworkedEvent>> events;
  std::vector<Listed<Watched>> components;
  std::vector<Listed<Watched>> resources;
  Terms terms;
};

}  // namespace weft::detail::net
