#include "net/party.hpp"

namespace weft::test {
namespace {

using Session = RollbackSession<Stick>;

struct Player {
  void advance(std::uint64_t up_to) {
    if (!session->started() || world.tick_count() >= up_to) return session->poll(artillery);
    session->advance(stick_of(session->player(), world.tick_count()), artillery);
  }

  World world;
  std::optional<Session> session = {};
};

class Match : public testing::Test {
 protected:
  void begin(const RollbackOptions& chosen, std::chrono::milliseconds timeout = patient) {
    options = chosen;
    players.push_back({new_field(9)});
    host().session = Session::host(host().world, options, {.timeout = timeout});
    while (players.size() < options.players) join();
  }

  Player& join() {
    Player& player = players.emplace_back(Player{new_field(0)});
    player.session =
        Session::join(player.world, options, {.port = host().session->port(), .timeout = patient});
    return player;
  }

  /// Each player runs in fits and starts.
  void play_to(std::uint64_t tick) {
    repeat_until(
        [&] {
          for (Player& player : players) {
            for (int turns = random.below(4); turns > 0; --turns) player.advance(tick);
            const std::uint64_t ahead =
                player.world.tick_count() - player.session->confirmed_tick();
            ASSERT_LE(ahead, options.max_prediction);
          }
        },
        [&] {
          return std::ranges::all_of(players, [&](const Player& player) {
            return player.world.tick_count() == tick && player.session->settled();
          });
        });
  }

  void expect_alike() {
    for (const Player& player : players) {
      EXPECT_EQ(hash(player.world.snapshot()), hash(host().world.snapshot()));
      EXPECT_FALSE(player.session->desync()) << player.session->desync()->text();
    }
  }

  Player& host() { return players.front(); }

  RollbackOptions options;
  std::list<Player> players;
  Random random{1};
};

TEST_F(Match, OneThatNeverStartsIsSettled) {
  World world;
  const Session alone = Session::host(world);
  EXPECT_TRUE(!alone.started() && alone.settled());
}

TEST_F(Match, TheHostsWorldTravelsCompressed) {
  World field = new_field(9);
  field.spawn_many(20'000, [](std::size_t) { return Bang{7}; });
  players.push_back({std::move(field)});
  host().session = Session::host(host().world, options, {.timeout = patient});
  const Player& guest = join();
  play_to(2);
  EXPECT_EQ(guest.world.count<Bang>(), 20'000U);
  EXPECT_LT(guest.session->stats().traffic.bytes_received, 20'000 * sizeof(Bang) / 4);
}

TEST_F(Match, EveryPeerEndsAsOneWorldWithTheTrueInputsWould) {
  for (const RollbackOptions& chosen :
       {RollbackOptions{.input_delay = 0, .hash_every = 1},
        RollbackOptions{.input_delay = 2, .players = 4},
        RollbackOptions{.input_delay = 1, .players = 3, .max_prediction = 0}}) {
    players.clear();
    begin(chosen);
    play_to(120);
    expect_alike();
    EXPECT_EQ(host().session->stats().rollbacks != 0, chosen.max_prediction != 0);

    World plain = new_field(9);
    for (std::uint64_t tick = 0; tick < 120; ++tick) {
      for (PeerId player = 0; player < chosen.players; ++player) {
        const std::uint64_t given = tick - std::min<std::uint64_t>(tick, chosen.input_delay);
        plain.emit(PlayerInput<Stick>{player, true, stick_of(player, given)});
      }
      artillery.run(plain);
    }
    EXPECT_FALSE(first_difference(plain.snapshot(), host().world.snapshot()));
  }
}

TEST_F(Match, ADesyncNamesTheEntityAndTheFieldOnBothSides) {
  begin({.players = 3, .hash_every = 4});
  play_to(20);
  Player& cheat = players.back();
  Entity shell;
  cheat.world.each(
      [&](Entity entity, const Shell& each) { shell = each.speed > 0 ? entity : shell; });
  cheat.world.get<Shell>(shell).height += 1;
  play_to(40);
  for (const Player* player : {&host(), &cheat}) {
    const std::optional<Desync>& desync = player->session->desync();
    ASSERT_TRUE(desync);
    EXPECT_EQ(desync->player, cheat.session->player());
    EXPECT_EQ(desync->tick, 24U);
    EXPECT_EQ(desync->difference.entity, shell);
    EXPECT_NE(desync->text().find("Shell.height"), std::string::npos) << desync->text();
  }
  EXPECT_FALSE(std::next(players.begin())->session->desync());
}

TEST_F(Match, APlayerLeavesAndAnotherTakesItsPlaceAndOutlivesTheHost) {
  begin({.players = 3});
  play_to(30);
  const PeerId seat = players.back().session->player();
  players.pop_back();
  play_to(70);
  expect_alike();
  EXPECT_GE(host().world.resource<Fire>().absences[seat], 38);
  EXPECT_EQ(host().session->take_events().back().kind, PeerEvent::left);

  Player& late = join();
  play_to(120);
  expect_alike();
  EXPECT_EQ(late.session->player(), seat);
  EXPECT_EQ(host().session->take_events().back().kind, PeerEvent::rejoined);

  players.pop_front();
  play_to(150);
  EXPECT_GE(late.world.resource<Fire>().absences[0], 28);
}

TEST_F(Match, APlayerWhoGivesNoInputHoldsUpTheOthersOnlyForTheTimeout) {
  begin({}, 1500ms);
  repeat_until(
      [&] {
        host().advance(30);
        players.back().advance(0);
      },
      [&] { return host().world.tick_count() == 30; });
  EXPECT_NE(host().session->take_events().back().why.find("no input"), std::string::npos);
}

struct Forgetful {
  void each(Shell& shell) const { shell.speed += ++calls == 40 ? 1 : 0; }
  static inline int calls = 0;
};

TEST(SyncTest, CatchesStateOutsideTheWorld) {
  World sound = new_field(1);
  World flawed = new_field(1);
  flawed.spawn(Shell{});
  Session first = Session::sync_test(sound);
  Session second = Session::sync_test(flawed, {.players = 1});
  const Schedule<Forgetful> forgetful;
  for (std::uint64_t tick = 0; tick < 50; ++tick) {
    EXPECT_TRUE(first.advance(stick_of(0, tick), artillery));
    second.advance({}, forgetful);
  }
  EXPECT_FALSE(first.desync());
  EXPECT_EQ(first.stats().rollbacks, 50U);
  EXPECT_EQ(sound.tick_count(), 50U);
  ASSERT_TRUE(second.desync());
  EXPECT_NE(second.desync()->text().find("entity 0v1: Shell.speed"), std::string::npos);
}

TEST_F(Match, MisuseIsAnError) {
  World world;
  expect_error([&] { return Session::host(world, {.players = 5}); }, "players must be from 2 to 4");
  world.spawn(Forgetful{});
  expect_error([&] { return Session::host(world); }, "Forgetful");
  begin({});
  play_to(5);
  artillery.run(host().world);
  expect_error([&] { host().advance(9); }, "outside it");
}

}  // namespace
}  // namespace weft::test
