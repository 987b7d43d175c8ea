#include "arcade/coop.hpp"

#include <charconv>
#include <chrono>
#include <iostream>
#include <stdexcept>
#include <thread>

namespace arcade {
namespace {

using NetSession = weft::RollbackSession<Buttons>;

NetSession open_session(const Game& game, weft::World& world, const CoopFlags& flags) {
  const weft::RollbackOptions rules{.name = game.program};
  if (flags.host) return NetSession::host(world, rules, {flags.listen, *flags.host, flags.secret});
  const std::string& text = *flags.join;
  const std::size_t colon = text.rfind(':');
  const char* end = text.data() + text.size();
  std::uint16_t port = 0;
  if (colon == text.npos || std::from_chars(text.data() + colon + 1, end, port).ptr != end ||
      port == 0) {
    throw std::runtime_error("--join takes HOST:PORT, with a port from 1 to 65535, not " + text);
  }
  return NetSession::join(world, rules, {text.substr(0, colon), port, flags.secret});
}

}  // namespace

Coop::Coop(const Game& game, weft::World& world, weft::Executor& executor, const CoopFlags& flags)
    : rules_{game, executor}, session_(open_session(game, world, flags)) {
  if (!flags.host) return;
  std::cout << "waiting for a player on " << flags.listen << ':' << session_.port() << '\n'
            << std::flush;
}

void Coop::report() {
  for (const weft::PeerEvent& event : session_.take_events()) {
    if (event.kind > weft::PeerEvent::rejoined && player() == weft::no_peer) {
      throw std::runtime_error("cannot join: " + event.text());
    }
    std::cout << event.text() << '\n' << std::flush;
  }
  if (session_.desync() && !std::exchange(has_told_of_desync_, true)) {
    std::cerr << session_.desync()->text() << '\n';
  }
}

bool Coop::tick(Buttons buttons) {
  const bool ticks = started() && session_.advance(buttons, rules_);
  if (!started()) session_.poll(rules_);
  report();
  return ticks;
}

void Coop::finish() {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 10s;
  while (!session_.settled() && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(1ms);
    session_.poll(rules_);
    report();
  }
  if (session_.desync()) throw std::runtime_error("the two players' games have gone apart");
}

}  // namespace arcade
