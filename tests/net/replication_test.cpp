#include "net/party.hpp"

namespace weft::test {
namespace {

TEST_F(Party, ALateClientGetsTheChosenComponentsAndEntitiesWithNone) {
  const Entity bare = host.world.spawn();
  const Entity ship = host.world.spawn(Place{1, 2}, Aim{bare}, Secret{42});
  host.world.spawn_many(20'000, [](std::size_t /*i*/) { return Place{}; });
  Member& client = admit();
  const Entity replica = client.universe->replica_of(ship);
  EXPECT_EQ(client.world.size(), 20'002U);
  EXPECT_EQ(client.world.value<Place>(replica).y, 2);
  EXPECT_EQ(client.world.get<Aim>(replica).target, client.universe->replica_of(bare));
  EXPECT_EQ(client.world.count<Secret>(), 0U);

  // What the client adds is its own.
  client.world.add(replica, Secret{1});
  host.world.remove<Aim>(ship);
  settle();
  EXPECT_TRUE(client.world.has<Secret>(replica) && !client.world.has<Aim>(replica));
  EXPECT_GT(client.universe->host_tick(), 0U);
}

TEST_F(Party, OnlyWhatHasChangedIsSent) {
  host.world.spawn_many(20'000, [](std::size_t /*i*/) { return Aim{}; });
  const Entity ship = host.world.spawn(Place{});
  admit();
  const auto bytes_over = [&](const auto& work) {
    const auto start = std::chrono::steady_clock::now();
    const std::uint64_t before = host.universe->traffic().bytes_sent;
    work();
    // Less the most that heartbeats and pings take.
    const auto seconds =
        static_cast<std::uint64_t>(1 + (std::chrono::steady_clock::now() - start) / 1s);
    const std::uint64_t sent = host.universe->traffic().bytes_sent - before;
    return sent - std::min(sent, 100 * seconds);
  };
  EXPECT_EQ(bytes_over([&] {
              for (int tick = 0; tick < 200; ++tick) {
                if (tick % 50 == 0) host.world.each([](Aim& aim) { aim = {}; });
                tick_all();
              }
            }),
            0U);
  EXPECT_LT(bytes_over([&] {
              host.world.add(ship, Place{1, 1});
              settle();
            }),
            200U);
}

TEST_F(Party, AnEntityThatLeavesAClientsInterestComesBackWhole) {
  const Entity ship = host.world.spawn(Place{1, 0}, Label{"old"});
  const Entity hunter = host.world.spawn(Aim{ship});
  host.world.set_parent(hunter, ship);
  host.world.spawn(Place{-1, 0}, Disabled{});
  Member& client = clients.emplace_back();
  std::size_t most = 0;
  client.universe = Universe::join(client.world, protocol(), {.port = host.universe->port()});
  until([&] { return host.heard("joined"); });
  host.universe->set_interest(1, [](const Place& place) { return place.x > 0; });
  until([&] { return (most = std::max(most, client.world.size())) != 0; });
  EXPECT_EQ(most, 2U) << "it never sees the third";

  host.world.add(ship, Place{-1, 0});
  settle();
  EXPECT_EQ(client.world.size(), 1U);
  host.world.add(ship, Label{"new"});
  settle();
  host.world.add(ship, Place{2, 0});
  settle();
  const Entity replica = client.universe->replica_of(ship);
  EXPECT_EQ(client.world.get<Label>(replica).text, "new");
  EXPECT_EQ(client.world.get<Aim>(client.universe->replica_of(hunter)).target, replica);
  EXPECT_EQ(client.world.parent(client.universe->replica_of(hunter)), replica);
}

TEST_F(Party, ReplicasFollowRandomChangesRestoresAndInterestsHoweverLateTheyAnswer) {
  Random random(5);
  std::vector<float> edges(3, -2);
  for (int i = 0; i < 3; ++i) admit();
  Snapshot earlier = host.world.snapshot();
  for (int round = 0; round < 150; ++round) {
    for (int tick = random.below(round % 10 == 0 ? 50 : 4); tick >= 0; --tick) {
      churn(host.world, random, random.below(12));
      if (random.below(60) == 0) host.world.restore(std::exchange(earlier, host.world.snapshot()));
      if (const PeerId id = random.below(20U); id == 2 || id == 3) {
        const float edge = edges[id - 1] = random.below(3) == 0 ? -2 : random.uniform(-1.0F, 1.0F);
        host.universe->set_interest(id, [edge](const Place& place) { return place.x > edge; });
        if (edge == -2) host.universe->clear_interest(id);
      }
      host.tick();
      for (Member& client : clients) {
        if (round % 10 != 0 && random.below(3) == 0) client.tick();
      }
    }
    settle();
    for (Member& client : clients) {
      ASSERT_EQ(client.news.size(), 1U) << client.news.back();
      const auto expected = portray_host(host.world, edges[client.universe->id() - 1]);
      ASSERT_EQ(portray_client(client.world, *client.universe), expected) << round;
      ASSERT_EQ(client.world.size(), expected.size() - expected.count(0));
      client.world.validate();
    }
  }
}

}  // namespace
}  // namespace weft::test
