// Networked events, the handshake, and peers that come and go.
#include "net/party.hpp"

namespace weft::test {
namespace {

struct Greet {
  void start(Out<Chat> out) const { out.emit({"hello é"}); }
};
struct Listen {
  std::vector<std::string> heard;

  void start(In<Chat> chats, In<From<Chat>> senders) {
    for (const Chat& chat : chats) heard.push_back(chat.text);
    for (const From<Chat>& chat : senders) heard.push_back(std::to_string(chat.peer));
  }
};

struct Welcome {
  void start(In<PeerEvent> news, World& world, Out<Chat> out) const {
    if (!news.empty()) out.emit({"yours", world.spawn(Place{1, 2})});
  }
};
struct Creep {
  void each(Place& place) const { place.x += 1; }
};

struct OtherChat {
  std::string text;
};
WEFT_REFLECT(OtherChat, text);

}  // namespace
}  // namespace weft::test

template <>
struct weft::Traits<weft::test::OtherChat> {
  static constexpr std::string_view name = "Chat";
};

namespace weft::test {
namespace {

TEST_F(Party, AnEventForANewClientCanNameWhatWasSpawnedForIt) {
  Member& client = clients.emplace_back();
  client.universe = Universe::join(client.world, protocol(), {.port = host.universe->port()});
  repeat_until(
      [&] {
        host.universe->run(Schedule<Welcome>());
        client.tick();
      },
      [&] { return !client.chats.empty(); });
  EXPECT_EQ(client.world.value<Place>(client.chats[0].event.about).y, 2);
}

TEST_F(Party, ATickThatWasNotSentIsAnErrorButAJumpIsNot) {
  admit();
  const Snapshot early = host.world.snapshot();
  for (int tick = 0; tick < 3; ++tick) idle.run(host.world);
  expect_error(ErrorKind::misuse, [&] { host.universe->send(); }, "3 ticks", "after each tick");
  const Snapshot late = host.world.snapshot();
  for (const Snapshot& snapshot : {early, late}) {
    host.world.restore(snapshot);
    EXPECT_NO_THROW(host.universe->send());
  }
}

TEST_F(Party, AClientThatRunsFlatOutIsNotDropped) {
  host.world.spawn(Place{});
  Member& client = admit();
  for (int tick = 0; tick < 8000; ++tick) {
    host.universe->run(Schedule<Creep>());
    client.tick();
  }
  settle();
  EXPECT_EQ(client.news.size(), 1U) << client.news.back();
}

TEST_F(Party, OutInOneWorldReachesInInAnotherWithItsSenderAndDoesNotEcho) {
  Member& first = admit();
  Member& second = admit();
  second.universe->run(Schedule<Greet>());
  const Schedule<Listen> listening;
  repeat_until([&] { host.universe->run(listening); },
               [&] { return !host.world.resource<Listen>().heard.empty(); });
  EXPECT_EQ(host.world.resource<Listen>().heard, (std::vector<std::string>{"hello é", "2"}));
  EXPECT_NE(to_json([&] {
              host.world.remove_resource<Listen>();
              return host.world.snapshot();
            }())
                .find("weft::From<Chat>"),
            std::string::npos);
  settle();
  EXPECT_TRUE(first.chats.empty() && second.chats.empty());

  host.world.emit(Chat{"all"});
  host.world.emit(Bang{7});
  host.universe->send_to(1, Chat{"one"});
  until([&] { return first.chats.size() == 2 && !second.chats.empty() && !first.bangs.empty(); });
  settle();
  EXPECT_EQ(first.chats[0].event.text + first.chats[1].event.text, "oneall");
  ASSERT_EQ(second.chats.size(), 1U);
  EXPECT_EQ(second.chats[0].peer, 0U);
  EXPECT_TRUE(host.chats.empty());
}

TEST_F(Party, AClientKeepsToItselfWhatOnlyTheHostSends) {
  Member& client = admit();
  client.world.emit(Bang{1});
  client.world.emit(Chat{"after"});
  until([&] { return !host.chats.empty(); });
  EXPECT_TRUE(host.bangs.empty());
  expect_error([&] { client.universe->send_to(0, Bang{}); }, "Bang", "only the host");
  expect_error([&] { host.universe->send_to(1, Secret{}); }, "Secret", "not an event");
  expect_error(
      ErrorKind::limit, [&] { client.universe->send_to(0, Chat{std::string(70'000, 'x')}); },
      "max_message_bytes");
}

TEST_F(Party, EventsNameEntitiesInEachSidesOwnHandles) {
  const Entity hidden = host.world.spawn(Place{-1, 0});
  Member& client = admit();
  client.world.spawn();
  const Entity ship = host.world.spawn(Place{1, 0});
  host.world.emit(Chat{"born", ship});
  until([&] { return !client.chats.empty(); });
  const Entity replica = client.chats[0].event.about;
  EXPECT_EQ(client.world.value<Place>(replica).x, 1);
  EXPECT_NE(replica, ship);

  // The client has not yet heard that it has lost sight of one.
  host.universe->set_interest(1, [](const Place& place) { return place.x > 0; });
  host.tick();
  client.universe->send_to(0, Chat{"", replica});
  client.universe->send_to(0, Chat{"", client.universe->replica_of(hidden)});
  until([&] { return host.chats.size() == 2; });
  EXPECT_EQ(host.chats[0].event.about, ship);
  EXPECT_EQ(host.chats[1].event.about, Entity());

  host.world.destroy(ship);
  host.world.emit(Chat{"died", ship});
  until([&] { return client.chats.size() == 2; });
  EXPECT_EQ(client.chats[1].event.about, replica);
  EXPECT_FALSE(client.world.alive(replica));
}

TEST_F(Party, AHandshakeNamesWhatDiffers) {
  const auto expect_refusal = [&](const Protocol& spoken, const char* words,
                                  const char* secret = "") {
    const Member& client = knock(spoken, {.secret = secret, .timeout = patient});
    EXPECT_TRUE(client.heard("refused") && client.heard(words)) << client.news[0];
    EXPECT_TRUE(host.heard(words));
  };
  expect_refusal(Protocol("test", 2), "runs test version 1, and the client test version 2");
  expect_refusal(Protocol("test"), "only the host has the component Aim");
  expect_refusal(protocol().replicate<Secret>(), "only the client has the component Secret");
  expect_refusal(Protocol("test").event<OtherChat>(), "other fields in the event Chat");
  expect_refusal(protocol(), "the same secret", "tea");
  EXPECT_TRUE(host.universe->peers().empty());

  open({.secret = "tea", .timeout = patient, .max_clients = 1});
  expect_refusal(Protocol("another"), "the same secret", "tee");
  EXPECT_TRUE(knock(protocol(), {.secret = "tea", .timeout = patient}).heard("is up"));
  expect_refusal(protocol(), "no room", "tea");
}

TEST_F(Party, LeavingTimingOutAndRejoiningAreEvents) {
  open({.timeout = 1500ms});
  const Entity kept = host.world.spawn(Place{}, Burning{});
  const Entity lost = host.world.spawn(Place{});
  Member& client = admit();
  const Entity replica = client.universe->replica_of(kept);
  repeat_until([&] { host.tick(); }, [&] { return host.heard("peer 1 timed out"); });
  host.world.destroy(lost);
  host.world.remove<Burning>(kept);
  client.universe->rejoin();
  until([&] { return host.heard("peer 1 rejoined") && client.heard("up again"); });
  settle();
  EXPECT_EQ(client.universe->replica_of(kept), replica);
  EXPECT_EQ(portray_client(client.world, *client.universe), portray_host(host.world));
  EXPECT_EQ(client.world.size(), 1U);

  host.universe->disconnect(1, "be\033gone");
  until([&] { return client.heard("dropped: be?gone"); });
  client.universe->rejoin();
  until([&] { return host.heard("peer 2 joined"); });
  client.universe->send_to(0, Chat{"bye"});
  client.universe->send();
  clients.clear();
  until([&] { return host.heard("peer 2 left"); });
  EXPECT_EQ(host.chats.size(), 1U);
}

TEST_F(Party, WhatCannotBeHadIsAnError) {
  World world;
  const std::uint16_t port = host.universe->port();
  expect_error(
      ErrorKind::file, [&] { return Universe::host(world, protocol(), {.port = port}); },
      "cannot listen on 127.0.0.1:");
  expect_error([&] { return Universe::host(world, protocol(), {.address = ""}); }, "address");
  expect_error([&] { return Universe::join(world, protocol(), {}); }, "NetOptions::port");
  expect_error([&] { host.universe->rejoin(); }, "for a client");

  // The host is there, and does not answer.
  Member& client = clients.emplace_back();
  client.universe = Universe::join(client.world, protocol(), {.port = port, .timeout = 50ms});
  repeat_until([&] { client.tick(); }, [&] { return client.heard("timed out"); });
}

}  // namespace
}  // namespace weft::test
