// peer (play | serve | watch) PORT: one process of processes_test.cpp. With port 0 it is the host.
#include <unistd.h>

#include <chrono>
#include <iostream>
#include <thread>

#include "net/games.hpp"

namespace {

using namespace game;
using namespace std::chrono_literals;

template <class... Parts>
void say(const Parts&... parts) {
  (std::cout << ... << parts) << '\n' << std::flush;
}

std::string digest_of(const std::map<std::uint64_t, std::string>& lines) {
  std::string all;
  for (const auto& [id, line] : lines) all.append(std::to_string(id)).append(line);
  return std::to_string(lines.size()) + " " + std::to_string(std::hash<std::string>{}(all));
}

void play(const weft::NetOptions& net) {
  constexpr std::uint64_t last_tick = 120;
  using Session = weft::RollbackSession<Stick>;
  weft::World world = new_field(net.port);
  const weft::RollbackOptions rules{.players = 4, .max_prediction = 16};
  Session session =
      net.port == 0 ? Session::host(world, rules, net) : Session::join(world, rules, net);
  say("port ", session.port());
  for (; world.tick_count() < last_tick || !session.settled(); std::this_thread::sleep_for(8ms)) {
    if (!session.started() || world.tick_count() == last_tick) {
      session.poll(artillery);
    } else if (session.advance(stick_of(session.player(), world.tick_count()), artillery)) {
      if (world.tick_count() == 40) say("under way");
    }
    for (const weft::PeerEvent& event : session.take_events()) say(event.text());
  }
  if (session.desync()) say("desync: ", session.desync()->text());
  say("rollbacks ", session.stats().rollbacks);
  say("hash ", weft::hash(world.snapshot()));
}

/// Churns until it has had three clients and lost one. Then it tells each what it should have.
void serve(const weft::NetOptions& net) {
  weft::World world;
  weft::Random random(1);
  churn(world, random, 600);
  weft::Universe universe = weft::Universe::host(world, protocol(), net);
  say("port ", universe.port());
  const auto edge_for = [](weft::PeerId peer) { return peer % 2 == 0 ? -2.0F : 0.0F; };
  int joined = 0;
  int lost = 0;
  const auto tick = [&] {
    universe.run(idle);
    for (const weft::PeerEvent& event : world.last_events<weft::PeerEvent>()) {
      say(event.text());
      if (event.peer == weft::no_peer) continue;
      ++(event.kind == weft::PeerEvent::joined ? joined : lost);
      const float edge = edge_for(event.peer);
      universe.set_interest(event.peer, [edge](const Place& place) { return place.x > edge; });
    }
    std::this_thread::sleep_for(16ms);
  };
  int sent = 0;
  for (int after = 0; after < 60; after += joined == 3 && lost == 1 ? 1 : 0) {
    churn(world, random, 4);
    world.emit(Bang{++sent});
    if (sent % 8 == 0) world.emit(Chat{std::to_string(sent / 8)});
    tick();
  }
  for (const weft::PeerId peer : universe.peers()) {
    while (!universe.caught_up(peer)) tick();
    universe.send_to(peer, Chat{"end " + digest_of(portray_host(world, edge_for(peer)))});
  }
  while (!universe.peers().empty()) tick();
}

void watch(const weft::NetOptions& net) {
  weft::World world;
  weft::Universe universe = weft::Universe::join(world, protocol(), net);
  int last_bang = 0;
  int last_chat = 0;
  for (;; std::this_thread::sleep_for(16ms)) {
    universe.run(idle);
    for (const weft::PeerEvent& event : world.last_events<weft::PeerEvent>()) {
      if (event.kind != weft::PeerEvent::joined) throw std::runtime_error(event.text());
    }
    for (const Bang& bang : world.last_events<Bang>()) {
      if (bang.number <= last_bang) throw std::runtime_error("a Bang is out of order");
      if (std::exchange(last_bang, bang.number) == 0) say("under way");
    }
    for (const Chat& chat : world.last_events<Chat>()) {
      if (chat.text.starts_with("end ")) {
        say("expected ", chat.text.substr(4));
        return say("found ", digest_of(portray_client(world, universe)));
      }
      const int before = std::exchange(last_chat, std::stoi(chat.text));
      if (before != 0 && last_chat != before + 1) throw std::runtime_error("a Chat is missing");
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  alarm(200);
  const std::string_view role = argv[1];
  (role == "play" ? play
   : role == "serve"
       ? serve
       : watch)({.port = static_cast<std::uint16_t>(std::stoi(argv[2])), .timeout = 8s});
}
