// A host and a client, here in one process: orders go up, and positions come down.
#include <iostream>
#include <weft/net.hpp>

struct Position {
  int x = 0;
};
WEFT_REFLECT(Position, x);

struct Push {
  weft::Entity boat;
  int distance = 0;
};
WEFT_REFLECT(Push, boat, distance);

// On the client.
struct PushNewBoats {
  void each(weft::Entity boat, weft::Added<Position> /*new*/, weft::Out<Push> out) const {
    out.emit({boat, 5});
  }
};

// On the host.
struct Obey {
  void start(weft::In<weft::From<Push>> orders, weft::World& world) const {
    for (const auto& [peer, push] : orders) {
      std::cout << "client " << peer << " pushes\n";
      auto* position = world.find<Position>(push.boat);
      if (position != nullptr && push.distance >= 0 && push.distance < 10)
        position->x += push.distance;
    }
  }
};

int main() {
  const auto protocol =
      weft::Protocol("harbour").event<Push>({.from_clients = true}).replicate<Position>();

  weft::World harbour;
  const weft::Entity boat = harbour.spawn(Position{1});
  auto host = weft::Universe::host(harbour, protocol);
  const weft::Schedule<Obey> host_rules;

  weft::World view;
  auto client = weft::Universe::join(view, protocol, {.port = host.port()});
  const weft::Schedule<PushNewBoats> client_rules;

  for (int seen = 0; seen != 6;) {
    host.run(host_rules);
    client.run(client_rules);
    for (const weft::PeerEvent& event : view.last_events<weft::PeerEvent>()) {
      std::cout << event.text() << '\n';
      if (event.kind != weft::PeerEvent::joined) return 1;
    }
    const auto* position = view.find<const Position>(client.replica_of(boat));
    if (position == nullptr || position->x == seen) continue;
    std::cout << "the client sees the boat at " << (seen = position->x) << '\n';
  }
}
