// A host and its clients, in one process.
#pragma once

#include <algorithm>
#include <chrono>
#include <list>
#include <stdexcept>
#include <thread>

#include "net/games.hpp"
#include "support/expect_error.hpp"

namespace weft::test {

using namespace std::chrono_literals;
using namespace game;

/// Far longer than a busy machine pauses.
inline constexpr std::chrono::milliseconds patient = 60s;

template <class Work, class Done>
void repeat_until(const Work& work, const Done& done) {
  const auto deadline = std::chrono::steady_clock::now() + patient;
  for (work(); !done(); work()) {
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("it never happened");
    std::this_thread::sleep_for(200us);
  }
}

struct Member {
  void tick() {
    universe->run(idle);
    for (const PeerEvent& event : world.last_events<PeerEvent>()) news.push_back(event.text());
    for (const auto& chat : world.last_events<From<Chat>>()) chats.push_back(chat);
    for (const Bang& bang : world.last_events<Bang>()) bangs.push_back(bang.number);
  }
  [[nodiscard]] bool heard(std::string_view words) const {
    return std::ranges::any_of(news,
                               [&](const auto& line) { return line.find(words) != line.npos; });
  }

  World world;
  std::optional<Universe> universe;
  std::vector<std::string> news;
  std::vector<From<Chat>> chats;
  std::vector<int> bangs;
};

class Party : public testing::Test {
 protected:
  Party() { open({.timeout = patient}); }

  void open(const NetOptions& options) {
    host.universe = Universe::host(host.world, protocol(), options);
  }

  Member& knock(const Protocol& spoken = protocol(), NetOptions options = {.timeout = patient}) {
    options.port = host.universe->port();
    Member& client = clients.emplace_back();
    client.universe = Universe::join(client.world, spoken, options);
    until([&] { return !client.news.empty(); });
    return client;
  }

  Member& admit() {
    Member& client = knock();
    settle();
    return client;
  }

  void tick_all() {
    host.tick();
    for (Member& client : clients) client.tick();
  }
  template <class Done>
  void until(const Done& done) {
    repeat_until([&] { tick_all(); }, done);
  }
  void settle() {
    until([&] {
      return std::ranges::all_of(clients, [&](const Member& client) {
        return client.universe->peers().empty() ||
               (host.universe->caught_up(client.universe->id()) && client.universe->caught_up(0));
      });
    });
    tick_all();
  }

  Member host;
  std::list<Member> clients;
};

}  // namespace weft::test
