#include <gtest/gtest.h>

#include <set>

#include "invaders/rules.hpp"
#include "tetris/rules.hpp"

namespace {

template <const arcade::Game& Game>
class InGame : public testing::Test {
 protected:
  InGame() { start(); }

  void start() {
    play(1, arcade::action);
    play(1);
  }

  void play(int ticks, std::uint8_t held = 0) {
    for (int tick = 0; tick < ticks; ++tick) {
      world.emit(arcade::Buttons{held});
      Game.tick(world, pool);
    }
  }

  template <class... Terms>
  weft::Entity first() {
    weft::Entity found;
    world.each([&](weft::Entity entity, weft::With<Terms...>) { found = found ? found : entity; });
    return found;
  }

  [[nodiscard]] arcade::Mode mode() const { return world.resource<arcade::Mode>(); }

  weft::World world = arcade::new_world(Game, 1);
  weft::ThreadPool pool{2};
};

}  // namespace

namespace invaders {
namespace {

class Invaders : public InGame<game> {
 protected:
  void shoot(Entity target, Side side) {
    const auto at = world.value<Position>(target);
    world.spawn<Mover, Shot>(Position{at.x + 1, at.y + 1}, Body{1, 1, side}, Lifetime{9});
  }
  Score& score() { return world.resource<Score>(); }
};

TEST_F(Invaders, AShotFromTheCannonFliesUpAndScores) {
  EXPECT_EQ(world.count<Invader>(), 55U);
  play(1, arcade::action);
  EXPECT_EQ(world.last_events<Sound>().size(), 1U);
  play(40);
  EXPECT_EQ(world.count<Invader>(), 54U);
  EXPECT_EQ(score().points, 10U);
}

TEST_F(Invaders, TwoHitsInOneTickScoreOnceAndBombsSpareInvaders) {
  const Entity top = first<Invader>();
  shoot(top, Side::enemy);
  play(1);
  EXPECT_TRUE(world.alive(top));
  shoot(top, Side::player);
  shoot(top, Side::player);
  play(1);
  EXPECT_FALSE(world.alive(top));
  EXPECT_EQ(score().points, 30U);
}

TEST_F(Invaders, ASecondPlayerHasACannonWhileItIsPresentAndCostsNoLife) {
  const auto play_together = [&](bool present, std::uint8_t held) {
    world.emit(weft::PlayerInput<arcade::Buttons>{0, true});
    world.emit(weft::PlayerInput<arcade::Buttons>{1, present, {held}});
    game.tick(world, pool);
    std::vector<float> places;
    world.each([&](const Position& p, weft::With<Cannon>) { places.push_back(p.x); });
    return places;
  };
  EXPECT_EQ(play_together(true, 0), (std::vector<float>{154, 224}));
  EXPECT_EQ(play_together(true, arcade::right), (std::vector<float>{154, 225.5F}));
  EXPECT_EQ(play_together(false, 0), std::vector<float>{154});
  EXPECT_EQ(score().lives, 3);
}

TEST_F(Invaders, AShieldStopsAShotAndLosesABrick) {
  const std::size_t bricks = world.count<Brick>();
  shoot(first<Brick>(), Side::enemy);
  play(1);
  EXPECT_EQ(world.count<Brick>(), bricks - 1);
  EXPECT_EQ(world.count<Shot>(), 0U);
}

TEST_F(Invaders, TheThirdLostCannonEndsTheGameAndTheNextStartsAfresh) {
  score().points = 70;
  for (int lives = 2; lives >= 0; --lives) {
    EXPECT_EQ(mode(), Mode::playing);
    shoot(first<Cannon>(), Side::enemy);
    play(62);
    EXPECT_EQ(score().lives, lives);
  }
  EXPECT_EQ(mode(), Mode::over);
  play(60);
  start();
  EXPECT_EQ(mode(), Mode::menu);
  start();
  EXPECT_EQ(game.summary(world), "score 0, best 70, wave 1, lives 3");
  EXPECT_EQ(world.count<Cannon>(), 1U);
}

TEST_F(Invaders, TheFleetTurnsAtTheEdgesAndWinsByLanding) {
  world.get<Health>(first<Cannon>()).hp = 1000;
  for (int tick = 0; tick < 10'000 && mode() == Mode::playing; ++tick) {
    if (tick == 2) world.each([](Position& p, weft::With<Invader>) { p.y += 96; });
    play(1);
    ASSERT_LE(world.resource<Fleet>().right, arcade::screen_width);
  }
  EXPECT_EQ(mode(), Mode::over);
  EXPECT_GT(world.resource<Fleet>().bottom, cannon_top);
}

TEST_F(Invaders, AnotherWaveFollowsLower) {
  const float top = world.value<Position>(first<Invader>()).y;
  world.destroy_all<Invader>();
  play(61);
  EXPECT_EQ(score().wave, 2);
  EXPECT_EQ(world.count<Invader>(), 55U);
  EXPECT_EQ(world.value<Position>(first<Invader>()).y, top + 8);
}

}  // namespace
}  // namespace invaders

namespace tetris {
namespace {

class Tetris : public InGame<game> {
 protected:
  template <class Kind>
  Entity put_in_play(Cell corner) {
    world.destroy(first<Falling>());
    const Entity piece = spawn_piece<Kind>(world);
    world.add(piece, Falling{corner});
    return piece;
  }
  void fill_row(int y, int from) {
    for (int x = from; x < well_width; ++x) world.spawn<Block>(Cell().moved(x, y));
  }
  Cell corner() { return world.value<Falling>(first<Falling>()).corner; }
  Score& score() { return world.resource<Score>(); }
};

TEST_F(Tetris, AFullLineClearsAndWhatIsAboveComesDown) {
  fill_row(19, 4);
  const Entity above = world.spawn<Block>(Cell{9, 18});
  put_in_play<I>({0, 0});
  play(1, arcade::action);
  EXPECT_EQ(score().points, 2 * 18U);
  play(21);
  EXPECT_EQ(game.summary(world), "score 136, best 136, level 1, lines 1");
  EXPECT_EQ(world.count<Block>(), 1U);
  EXPECT_EQ(world.get<Cell>(above).y, 19);
  EXPECT_EQ(world.count<Falling>(), 1U);
}

TEST_F(Tetris, FourLinesScoreByTheLevelAndTenRaiseIt) {
  score().lines = 18;
  for (int y = 16; y < 20; ++y) fill_row(y, 0);
  play(21);
  EXPECT_EQ(score().points, 2 * 800U);
  EXPECT_EQ(score().level(), 3U);
  EXPECT_LT(Fall::ticks_a_row(3), Fall::ticks_a_row(2));
}

TEST_F(Tetris, ALongPieceTurnsAwayFromTheWall) {
  const Entity piece = put_in_play<I>({3, 5});
  play(1, arcade::up);
  play(30, arcade::left);
  EXPECT_EQ(corner().x, -2);
  play(1, arcade::other);
  EXPECT_EQ(corner().x, 0);
  EXPECT_EQ(world.get<Shape>(piece).turns, 0);
}

TEST_F(Tetris, APieceFallsFasterForASoftDropAndSettlesAfterAMoment) {
  play(48);
  EXPECT_EQ(corner().y, 1);
  play(10, arcade::down);
  EXPECT_EQ(corner().y, 6);
  EXPECT_EQ(score().points, 5U);
  play(23 + ticks_to_settle - 1, arcade::down);
  EXPECT_EQ(world.count<Block>(), 0U);
  play(1);
  EXPECT_EQ(world.count<Block>(), 4U);
}

TEST_F(Tetris, TheNextPieceComesNextAndEachSevenHaveEveryKind) {
  std::set<arcade::Colour> kinds;
  for (int dealt = 0; dealt < 7; ++dealt) {
    const Entity next = world.resource<Deal>().next;
    kinds.insert(world.value<Paint>(first<Falling>()).colour);
    world.destroy(first<Falling>());
    play(1);
    EXPECT_EQ(first<Falling>(), next);
  }
  EXPECT_EQ(kinds.size(), 7U);
}

TEST_F(Tetris, AStackThatReachesTheTopEndsTheGame) {
  for (int drops = 0; drops < 20; ++drops) start();
  EXPECT_EQ(mode(), Mode::over);
}

}  // namespace
}  // namespace tetris
