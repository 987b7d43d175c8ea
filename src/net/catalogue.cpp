#include "net/catalogue.hpp"

#include <algorithm>

namespace weft::detail::net {
namespace {

constexpr std::size_t most_types = 4096;

template <class Declared>
std::vector<Listed<Declared>> list_types(std::vector<Declared> all, std::string_view role,
                                         Terms& terms, World& world) {
  if (all.size() > most_types) {
    refuse(ErrorKind::limit, "a Protocol can have at most ", most_types, " of each kind of type");
  }
  std::ranges::stable_sort(all, {}, [](const Declared& one) { return one.type->contents().name; });
  std::vector<Listed<Declared>> listed;
  for (const Declared& one : all) {
    if (!listed.empty() && same_type(*listed.back().type->name, *one.type->name)) listed.pop_back();
    listed.push_back({one, wire::Codec(one.type->contents())});
  }
  for (const Listed<Declared>& one : listed) {
    const std::string name = joined("the ", role, " ", one.codec.type().name);
    if (!terms.types.emplace(name, one.codec.fingerprint()).second) {
      refuse(ErrorKind::misuse, "two types go by ", name, "; give one another Traits<T>::name");
    }
    declare(head_of(world), *one.type, nullptr, nullptr);
  }
  return listed;
}

}  // namespace

Catalogue::Catalogue(const ProtocolData& protocol, World& world)
    : terms{protocol.name, protocol.version} {
  std::vector<Watched> chosen = protocol.components;
  // Without these two, a replica would match queries that its original does not.
  if (!chosen.empty()) {
    chosen.insert(chosen.end(), {describe_watched<Prefab>(), describe_watched<Disabled>()});
  }
  std::vector<Watched> single;
  single.reserve(protocol.resources.size());
  for (const TypeInfo* type : protocol.resources) single.push_back({type});
  events = list_types(protocol.events, "event", terms, world);
  components = list_types(chosen, "component", terms, world);
  resources = list_types(single, "resource", terms, world);
  world.declare<PeerEvent>();
  for (const NetworkedEvent& event : events) {
    declare(head_of(world), *event.with_sender, nullptr, nullptr);
  }
}

}  // namespace weft::detail::net
