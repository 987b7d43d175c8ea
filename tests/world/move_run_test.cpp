// A run of like adds or removes follows a remembered edge, which other calls can make unfit.
#include <gtest/gtest.h>

#include <cstddef>
#include <vector>
#include <weft/weft.hpp>

namespace weft::test {
namespace {

struct Seat {
  int number = 0;
};
struct Ticket {
  int number = 0;
};
struct Standing {};

class MoveRun : public testing::Test {
 protected:
  MoveRun() {
    for (int i = 0; i < 24; ++i) entities.push_back(world.spawn(Seat{i}));
  }

  void give(std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) world.add(entities[i], Ticket{static_cast<int>(i)});
  }
  void take(std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) world.remove<Ticket>(entities[i]);
  }
  /// Leaves both tables with rows, and with room for more.
  void warm_up() {
    give(0, 20);
    take(0, 10);
    give(0, 5);
  }
  void expect_tickets(std::size_t count) const {
    world.validate();
    EXPECT_EQ(world.count<Ticket>(), count);
    for (std::size_t i = 0; i < entities.size(); ++i) {
      EXPECT_EQ(world.get<Seat>(entities[i]).number, i);
      if (const Ticket* ticket = world.find<Ticket>(entities[i])) {
        EXPECT_EQ(ticket->number, i);
      }
    }
  }

  World world;
  std::vector<Entity> entities;
};

TEST_F(MoveRun, HooksThatComeInTheMiddleHearOfTheRest) {
  warm_up();
  int added = 0;
  int removed = 0;
  world.on_match([&](const Ticket&) { ++added; });
  world.on_unmatch([&](const Ticket&) { ++removed; });
  give(5, 8);
  take(10, 12);
  EXPECT_EQ(added, 3);
  EXPECT_EQ(removed, 2);
  expect_tickets(16);
}

TEST_F(MoveRun, AFilterThatComesInTheMiddleSeesTheRest) {
  struct CountNew {
    int seen = 0;
    void each(Added<Ticket> /*added*/, const Seat& /*seat*/) { ++seen; }
  };
  warm_up();
  const Schedule<CountNew> schedule;
  schedule.run(world);
  world.resource<CountNew>().seen = 0;
  give(5, 8);
  schedule.run(world);
  EXPECT_EQ(world.resource<CountNew>().seen, 3);
}

TEST_F(MoveRun, ASnapshotInTheMiddleKeepsItsRows) {
  warm_up();
  const Snapshot before = world.snapshot();
  give(5, 8);
  take(10, 12);
  expect_tickets(16);
  world.restore(before);
  expect_tickets(15);
}

TEST_F(MoveRun, ARestoreMayGiveItsTablesOtherNumbers) {
  const Snapshot before = world.snapshot();
  warm_up();
  world.restore(before);
  for (std::size_t i = 0; i < 12; ++i) world.add(entities[i], Standing{});
  give(12, 24);
  give(0, 12);
  take(6, 18);
  EXPECT_EQ((world.count<Ticket, Standing>()), 6U);
  expect_tickets(12);
}

TEST_F(MoveRun, TablesMayTakeTurns) {
  for (std::size_t i = 0; i < entities.size(); i += 2) world.add(entities[i], Standing{});
  warm_up();
  EXPECT_EQ(world.count<Standing>(), 12U);
  EXPECT_EQ((world.count<Ticket, Standing>()), 8U);
  expect_tickets(15);
}

}  // namespace
}  // namespace weft::test
