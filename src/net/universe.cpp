#include "weft/net/universe.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "net/replicas.hpp"
#include "net/replicator.hpp"

namespace weft {

using namespace detail;
using namespace detail::net;

class Universe::Node final : Listener {
 public:
  Node(World& joined, const ProtocolData& protocol, const NetOptions& options, bool is_host)
      : world(joined),
        catalogue(protocol, joined),
        transport(options, catalogue.terms, is_host),
        replicator(joined, catalogue, transport),
        replicas(joined, catalogue),
        sent_tick_(joined.tick_count()),
        restores_(head_of(joined).restores),
        received_(catalogue.events.size()) {}

  void receive();
  void send();
  /// `peer` is `no_peer` for all.
  void post(PeerId peer, std::size_t number, const void* event);

  [[nodiscard]] bool may_send(const NetworkedEvent& type) const noexcept {
    return transport.is_host() || type.rules.from_clients;
  }

  void require_role(bool host, std::string_view call) const {
    if (transport.is_host() == host) return;
    refuse(ErrorKind::misuse, "Universe::", call, " is for ", host ? "the host" : "a client");
  }

  World& world;
  Catalogue catalogue;
  Transport transport;
  Replicator replicator;
  Replicas replicas;

 private:
  struct Outgoing {
    PeerId peer;
    Delivery delivery;
    wire::Writer message;
  };

  /// A client can name only the entities that it has been shown.
  class Shown final : public wire::Names {
   public:
    Shown(const Replicator& replicator, PeerId client) : replicator_(replicator), client_(client) {}
    Entity entity_named(std::uint64_t name) override {
      const Entity entity = Entity::from_bits(name);
      return replicator_.shows(client_, entity) ? entity : Entity();
    }

   private:
    const Replicator& replicator_;
    PeerId client_;
  };

  void on_peer(const PeerEvent& event) override;
  void on_message(PeerId peer, Letter letter, wire::Reader& in) override;
  void take_event(PeerId peer, wire::Reader& in);
  void post_last_events();
  void deliver(PeerId peer, const Outgoing& one);

  std::uint64_t sent_tick_;
  std::uint64_t restores_;  ///< By then.
  std::uint64_t received_tick_ = 0;
  /// For each type, where those that came are in the input of that tick. They are not sent on.
  std::vector<std::vector<std::uint32_t>> received_;
  std::vector<Outgoing> outgoing_;
  bool names_entities_ = false;  ///< Some reliable one of those does.
  /// For new clients, until they have the replicas that the events may name.
  std::map<PeerId, std::vector<Outgoing>> held_;
  std::optional<std::uint64_t> acknowledgement_;
  Clock::time_point acknowledged_ = {};
};

void Universe::Node::on_peer(const PeerEvent& event) {
  if (transport.is_host() && catalogue.replicates()) {
    event.kind <= PeerEvent::rejoined ? replicator.add(event.peer) : replicator.remove(event.peer);
  }
  held_.erase(event.peer);
  acknowledgement_.reset();
  world.emit(event);
}

void Universe::Node::take_event(PeerId peer, wire::Reader& in) {
  const std::uint32_t number = in.below(catalogue.events.size(), "the type of an event");
  const Listed<NetworkedEvent>& type = catalogue.events[number];
  if (transport.is_host() && !type.rules.from_clients) {
    refuse(ErrorKind::misuse, "the client sent a ", type.codec.type().name,
           ", which only the host may");
  }
  Shown shown(replicator, peer);
  wire::Staging staging;
  void* event = staging.read(in, *type.type, type.codec,
                             transport.is_host() ? static_cast<wire::Names&>(shown) : replicas);
  in.finish();
  received_[number].push_back(find_store(head_of(world).state, *type.type)->input.size);
  type.emit(world, peer, event);
}

void Universe::Node::on_message(PeerId peer, Letter letter, wire::Reader& in) {
  if (letter == Letter::event) return take_event(peer, in);
  const Letter allowed = transport.is_host() ? Letter::acknowledgement : Letter::state;
  expect(letter == allowed && catalogue.replicates(), "it is of the wrong kind");
  if (transport.is_host()) return replicator.acknowledge(peer, in.number());
  acknowledgement_ = replicas.apply(in);
}

void Universe::Node::receive() {
  require_between_ticks(head_of(world), "Universe::receive");
  post_last_events();
  if (std::exchange(received_tick_, world.tick_count()) != world.tick_count()) {
    for (std::vector<std::uint32_t>& places : received_) places.clear();
  }
  transport.poll(*this);
  if (acknowledgement_ && Clock::now() - acknowledged_ >= least_pause) {
    acknowledged_ = Clock::now();
    wire::Writer out = begin(Letter::acknowledgement);
    out.number(*std::exchange(acknowledgement_, std::nullopt));
    transport.send(0, out.bytes(), Delivery::any_order);
  }
  transport.flush();
}

void Universe::Node::post(PeerId peer, std::size_t number, const void* event) {
  const Listed<NetworkedEvent>& type = catalogue.events[number];
  wire::Names as_they_are;
  wire::Writer out = begin(Letter::event);
  out.number(number);
  type.codec.write(out, event, transport.is_host() ? as_they_are : replicas);
  if (!transport.is_host() && out.size() > transport.options().max_message_bytes) {
    refuse(ErrorKind::limit, "cannot send a ", type.codec.type().name, " of ", out.size(),
           " bytes; NetOptions::max_message_bytes is ", transport.options().max_message_bytes);
  }
  names_entities_ = names_entities_ || (type.rules.reliable && type.codec.has_entities());
  outgoing_.push_back(
      {peer, type.rules.reliable ? Delivery::reliable : Delivery::in_order, std::move(out)});
}

void Universe::Node::post_last_events() {
  const std::uint64_t tick = world.tick_count();
  const std::uint64_t restores = head_of(world).restores;
  const bool has_jumped = std::exchange(restores_, restores) != restores;
  const std::uint64_t last_sent = std::exchange(sent_tick_, tick);
  if (last_sent >= tick) return;
  std::optional<Error> first_error;
  if (tick - last_sent > 1 && !has_jumped && !transport.peers().empty() &&
      std::ranges::any_of(catalogue.events, [&](const auto& type) { return may_send(type); })) {
    first_error.emplace(ErrorKind::misuse,
                        joined(tick - last_sent, " ticks have run since Universe::send, so the ",
                               "events of all but the last are lost; call it after each tick"));
  }
  for (std::size_t number = 0; number < catalogue.events.size(); ++number) {
    const Listed<NetworkedEvent>& type = catalogue.events[number];
    if (!may_send(type)) continue;
    const List& events = find_store(head_of(world).state, *type.type)->last_events;
    for (std::uint32_t i = 0; i < events.size; ++i) {
      if (received_tick_ + 1 == tick && std::ranges::binary_search(received_[number], i)) continue;
      try {
        post(no_peer, number, events.page + i * type.type->lifetime.size);
      } catch (const Error& error) {
        if (!first_error) first_error = error;
      }
    }
  }
  if (first_error) raise(first_error->kind(), first_error->what());
}

void Universe::Node::deliver(PeerId peer, const Outgoing& one) {
  if (replicator.keeps_waiting(peer)) return held_[peer].push_back(one);
  transport.send(peer, one.message.bytes(), one.delivery);
}

void Universe::Node::send() {
  require_between_ticks(head_of(world), "Universe::send");
  post_last_events();
  const bool surely = std::exchange(names_entities_, false);
  if (transport.is_host()) replicator.send(surely);
  for (const auto& [peer, events] : std::exchange(held_, {})) {
    for (const Outgoing& one : events) deliver(peer, one);
  }
  const std::vector<PeerId> all = transport.peers();
  for (const Outgoing& one : std::exchange(outgoing_, {})) {
    for (const PeerId peer : one.peer == no_peer ? std::span(all) : std::span(&one.peer, 1)) {
      deliver(peer, one);
    }
  }
  transport.flush();
}

Universe::Universe(std::unique_ptr<Node> node) noexcept : node_(std::move(node)) {}
Universe::Universe(Universe&& other) noexcept = default;
Universe& Universe::operator=(Universe&& other) noexcept = default;
Universe::~Universe() = default;

Universe Universe::host(World& world, const Protocol& protocol, const NetOptions& options) {
  return Universe(std::make_unique<Node>(world, data_of(protocol), options, true));
}

Universe Universe::join(World& world, const Protocol& protocol, const NetOptions& options) {
  return Universe(std::make_unique<Node>(world, data_of(protocol), options, false));
}

void Universe::receive() { node_->receive(); }
void Universe::send() { node_->send(); }
World& Universe::world() const noexcept { return node_->world; }

void Universe::post(PeerId peer, const TypeInfo& type, const void* event) {
  const auto& events = node_->catalogue.events;
  const auto found = std::ranges::find_if(
      events, [&](const NetworkedEvent& one) { return same_type(*one.type->name, *type.name); });
  if (found == events.end() || !node_->may_send(*found)) {
    refuse(ErrorKind::misuse, "cannot send a ", type.contents().name, ": ",
           found == events.end() ? "it is not an event of the Protocol" : "only the host may");
  }
  if (peer != no_peer) node_->post(peer, static_cast<std::size_t>(found - events.begin()), event);
}

void Universe::store_interest(PeerId client, Interest interest) {
  node_->require_role(true, "set_interest");
  node_->replicator.set_interest(client, std::move(interest));
}

void Universe::disconnect(PeerId peer, std::string_view why) { node_->transport.drop(peer, why); }

void Universe::rejoin() {
  node_->require_role(false, "rejoin");
  node_->transport.reconnect();
}

PeerId Universe::id() const noexcept { return node_->transport.id(); }
std::vector<PeerId> Universe::peers() const { return node_->transport.peers(); }
std::uint16_t Universe::port() const noexcept { return node_->transport.socket().port(); }
NetTraffic Universe::traffic() const noexcept { return node_->transport.socket().traffic(); }

bool Universe::caught_up(PeerId peer) const {
  const Transport& transport = node_->transport;
  const bool replicates = transport.is_host() && node_->catalogue.replicates();
  return transport.has(peer) && transport.backlog(peer) == 0 &&
         (!replicates || node_->replicator.caught_up(peer));
}

Entity Universe::replica_of(Entity original) const {
  node_->require_role(false, "replica_of");
  return node_->replicas.replica_of(original);
}

Entity Universe::original_of(Entity replica) const {
  node_->require_role(false, "original_of");
  return Entity::from_bits(node_->replicas.name_of(replica));
}

std::uint64_t Universe::host_tick() const {
  node_->require_role(false, "host_tick");
  return node_->replicas.host_tick();
}

}  // namespace weft
