// Peers that pass the handshake, and then send what no Weft would.
#include "net/catalogue.hpp"
#include "net/party.hpp"
#include "net/replicas.hpp"
#include "net/transport.hpp"

namespace weft::test {
namespace {

namespace net = detail::net;

std::vector<std::byte> message_of(std::initializer_list<int> numbers) {
  std::vector<std::byte> bytes;
  for (const int number : numbers) bytes.push_back(static_cast<std::byte>(number));
  return bytes;
}

constexpr int event_letter = static_cast<int>(net::Letter::event);

/// A client with no manners.
struct Rogue final : net::Listener {
  Rogue(std::uint16_t port, const net::Terms& terms)
      : transport({.port = port, .timeout = patient, .max_message_bytes = 1U << 24}, terms, false) {
  }

  void on_peer(const PeerEvent& event) override { last = event.text(); }
  void on_message(PeerId /*peer*/, net::Letter letter, detail::wire::Reader& in) override {
    const net::Bytes rest = in.take(in.rest().size());
    if (letter == net::Letter::state) states.emplace_back(rest.begin(), rest.end());
    if (letter == net::Letter::start) started = true;
  }

  net::Transport transport;
  std::string last;
  std::vector<std::vector<std::byte>> states;
  bool started = false;
};

class Guarded : public Party {
 protected:
  /// Gives what the rogue is told. It sends the message until it is dropped, or once.
  std::string fate_of(const std::vector<std::byte>& message, bool floods = false) {
    Rogue rogue(host.universe->port(), catalogue.terms);
    bool sent = false;
    repeat_until(
        [&] {
          tick_all();
          rogue.transport.poll(rogue);
          for (int i = floods ? 50 : sent ? 0 : 1; i > 0 && rogue.transport.has(0); --i) {
            rogue.transport.send(0, message, net::Delivery::reliable);
            sent = true;
          }
        },
        [&] { return sent && !rogue.transport.has(0); });
    return rogue.last;
  }

  World scratch;
  net::Catalogue catalogue{detail::data_of(protocol()), scratch};
};

TEST_F(Guarded, MalformedOversizedAndFloodingTrafficDropsThatPeerAlone) {
  Member& honest = admit();
  const auto expect_fate = [&](const std::vector<std::byte>& message, const char* words,
                               bool floods = false) {
    const std::string fate = fate_of(message, floods);
    EXPECT_NE(fate.find(words), std::string::npos) << fate;
    EXPECT_TRUE(host.heard(words));
  };
  // The events are Bang and Chat, in that order.
  expect_fate({}, "it ends early");
  expect_fate(message_of({99}), "its kind is out of range");
  expect_fate(message_of({static_cast<int>(net::Letter::state), 1, 1, 0, 0, 0, 0}), "wrong kind");
  expect_fate(message_of({static_cast<int>(net::Letter::acknowledgement), 255, 255, 255, 1}),
              "not sent");
  expect_fate(message_of({event_letter, 2}), "type of an event");
  expect_fate(message_of({event_letter, 0, 1, 0, 0, 0}), "Bang, which only the host may");
  expect_fate(message_of({event_letter, 1, 255, 255, 255, 255, 15, 0}), "it ends early");
  expect_fate(message_of({event_letter, 1, 0, 0, 0}), "after its end");
  expect_fate(std::vector<std::byte>(70'000), "more than 65536 bytes");
  EXPECT_TRUE(host.chats.empty() && host.bangs.empty());

  expect_fate(message_of({event_letter, 1, 0, 0}), "1000 messages a second", true);
  std::vector<std::byte> long_chat = message_of({event_letter, 1, 128, 8});
  long_chat.resize(long_chat.size() + 1025);
  expect_fate(long_chat, "262144 bytes a second", true);

  host.chats.clear();
  honest.world.emit(Chat{"still here"});
  until([&] { return !host.chats.empty(); });
  EXPECT_EQ(host.universe->peers(), std::vector<PeerId>{1});
}

TEST_F(Guarded, AClientThatTakesNothingInIsDroppedAtItsBound) {
  open({.timeout = patient, .max_state_bytes = 100'000});
  admit();
  repeat_until(
      [&] {
        host.world.emit(Chat{std::string(10'000, 'x')});
        host.tick();
      },
      [&] { return host.heard("max_state_bytes behind"); });
}

TEST_F(Guarded, ADamagedStateIsAnErrorThatLeavesTheWorldValid) {
  Random random(3);
  Rogue listener(host.universe->port(), catalogue.terms);
  repeat_until(
      [&] {
        churn(host.world, random, 10);
        host.tick();
        listener.transport.poll(listener);
      },
      [&] { return listener.states.size() >= 6; });
  int refused = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    World world;
    const net::Catalogue own(detail::data_of(protocol()), world);
    net::Replicas replicas(world, own);
    for (std::vector<std::byte> state : listener.states) {
      if (random.below(3) == 0)
        state[random.below(state.size())] =
            static_cast<std::byte>(random.below(random.below(2) == 0 ? 8 : 256));
      try {
        detail::wire::Reader in(state, 1 << 20);
        replicas.apply(in);
      } catch (const Error&) {
        ++refused;
      }
    }
    world.validate();
  }
  EXPECT_GT(refused, 500);
}

TEST(GuardedSession, BadInputsDropThatPlayerAndTheGameGoesOn) {
  World world = new_field(1);
  auto session = RollbackSession<Stick>::host(world, {}, {.timeout = patient});
  const net::Terms terms{
      "game", 1, {{"the input Stick", detail::wire::Codec(type_of<Stick>()).fingerprint()}}};
  const auto inputs = [](std::initializer_list<int> rest) {
    std::vector<std::byte> bytes = message_of({static_cast<int>(net::Letter::inputs), 0, 0});
    for (const std::byte byte : message_of(rest)) bytes.push_back(byte);
    return bytes;
  };
  const std::pair<std::vector<std::byte>, const char*> cases[] = {
      {inputs({0, 0, 1, 1, 1, 3, 0, 2}), "a bool is out of range"},
      {inputs({1, 1, 1, 3, 0, 0, 0, 0}), "not its to give"},
      {inputs({0, 0, 127, 1, 1, 3, 0, 0}), "far ahead"},
      {message_of({static_cast<int>(net::Letter::start)}), "wrong kind"},
      {message_of({static_cast<int>(net::Letter::report)}), "answers no verdict"}};
  for (const auto& [message, words] : cases) {
    Rogue rogue(session.port(), terms);
    repeat_until(
        [&, &bytes = message] {
          session.poll(artillery);
          rogue.transport.poll(rogue);
          if (std::exchange(rogue.started, false))
            rogue.transport.send(0, bytes, net::Delivery::reliable);
        },
        [&] { return rogue.last.find("dropped") != std::string::npos; });
    EXPECT_NE(rogue.last.find(words), std::string::npos) << rogue.last;
  }
  for (int tick = 0; tick < 30; ++tick) EXPECT_TRUE(session.advance({}, artillery));
}

}  // namespace
}  // namespace weft::test
