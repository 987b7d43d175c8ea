// Who may wait for whom. A wait that must not happen shows as a hang, which ctest ends.
#include <gtest/gtest.h>

#include <chrono>
#include <condition_variable>
#include <latch>
#include <mutex>
#include <thread>
#include <vector>
#include <weft/weft.hpp>

#include "stress/trap.hpp"

namespace weft::test {
namespace {

constexpr int rows = 4200;  // More than a page.

struct Left {
  int value = 0;
};
struct Right {
  int value = 0;
};

template <class T, class Source>
int total(const Source& source) {
  int sum = 0;
  source.each([&](const T& component) { sum += component.value; });
  return sum;
}

class Progress : public testing::Test {
 protected:
  Progress() {
    auto tx = shared.begin<FullAccess>();
    for (int i = 0; i < rows; ++i) entities.push_back(tx.spawn(Left{}, Right{}));
    slow = tx.spawn(SlowToDestroy(in_destructor), SlowToAssign(in_assignment));
  }

  void bump(Access<Write<Left, Right>> access, std::size_t row = 0) const {
    ++access.get<Left>(entities[row]).value;
    ++access.get<Right>(entities[row]).value;
  }

  void expect_readers_see(int bumps) const {
    const auto tx = shared.begin<Read<Left, Right>>();
    EXPECT_EQ(tx.stats().entities, tx.size());
    EXPECT_EQ(total<Left>(tx), bumps);
    EXPECT_EQ(tx.get<Right>(entities[0]).value, bumps);
    EXPECT_EQ((tx.query<const Left&, const Right&>().count()), std::size_t{rows});
    EXPECT_EQ(total<Right>(shared.snapshot()), bumps);
  }

  Trap in_destructor;
  Trap in_assignment;
  Trap in_allocate;
  SlowMemory memory{in_allocate};
  SharedWorld shared{World(WorldOptions{.memory = &memory})};
  std::vector<Entity> entities;
  Entity slow;
};

TEST_F(Progress, AReaderPassesAWriterInMidTransaction) {
  in_destructor.spring(
      [&] {
        auto tx = shared.begin<FullAccess>();
        bump(tx);
        in_destructor.arm();
        tx.destroy(slow);
      },
      [&] { expect_readers_see(0); });
  expect_readers_see(1);
}

TEST_F(Progress, AReaderPassesACommitThatIsInADestructor) {
  in_destructor.spring(
      [&] {
        auto tx = shared.begin<FullAccess>();
        bump(tx);
        tx.destroy(slow);
        in_destructor.arm();
      },
      [&] { expect_readers_see(1); });
}

TEST_F(Progress, AReaderPassesACommitThatIsInAnAssignment) {
  in_assignment.spring(
      [&] {
        auto tx = shared.begin<Write<Left, Right, SlowToAssign>>();
        bump(tx);
        tx.get<SlowToAssign>(slow);
        in_assignment.arm();
      },
      [&] { expect_readers_see(1); });
}

TEST_F(Progress, AReaderPassesAWriterThatIsAllocating) {
  in_allocate.spring(
      [&] {
        auto tx = shared.begin<FullAccess>();
        bump(tx);
        in_allocate.arm();
        for (int i = 0; i < 4 * rows; ++i) tx.spawn(Left{1});
        tx.abort();
      },
      [&] { expect_readers_see(0); });
}

TEST_F(Progress, AReaderPassesACommitThatIsAllocating) {
  in_allocate.spring(
      [&] {
        auto tx = shared.begin<Write<Left, Right>>();
        for (std::size_t row = 0; row < rows; ++row) bump(tx, row);
        in_allocate.arm();
      },
      [&] { expect_readers_see(0); });
  EXPECT_EQ(total<Left>(shared.snapshot()), rows);
}

TEST_F(Progress, AWriterPassesAnotherTypesCommit) {
  in_assignment.spring(
      [&] {
        auto tx = shared.begin<Write<SlowToAssign>>();
        tx.get<SlowToAssign>(slow);
        in_assignment.arm();
      },
      [&] { bump(shared.begin<Write<Left, Right>>()); });
  expect_readers_see(1);
}

TEST_F(Progress, AWriterCommitsOftenWhileReadersHoldVersions) {
  constexpr int readers = 20;
  constexpr int commits_each = 25;
  std::vector<Transaction<Read<Left, Right>>> held;
  held.reserve(readers);
  for (int reader = 0; reader < readers; ++reader) {
    held.push_back(shared.begin<Read<Left, Right>>());
    const std::jthread writer([&] {
      for (std::size_t i = 0; i < commits_each; ++i) {
        bump(shared.begin<Write<Left, Right>>(), i * 997 % rows);
      }
    });
    EXPECT_EQ(total<Left>(held.front()), 0);
  }
  int bumps = 0;
  for (const auto& tx : held) {
    EXPECT_EQ(total<Right>(tx), bumps);
    bumps += commits_each;
  }
  EXPECT_EQ(total<Left>(shared.snapshot()), bumps);
}

TEST_F(Progress, WritersOfDifferentTypesAreInsideAtOnce) {
  std::latch inside(2);
  const auto write = [&]<class T>(T) {
    auto tx = shared.begin<Write<T>>();
    ++tx.template get<T>(entities[0]).value;
    inside.arrive_and_wait();
  };
  {
    const std::jthread other(write, Left{});
    write(Right{});
  }
  expect_readers_see(1);
}

TEST_F(Progress, TwoThreadsReadThroughOneWriter) {
  auto tx = shared.begin<Write<Left, Right>>();
  bump(tx);
  const auto read = [](Access<Read<Left, Right>> access) {
    EXPECT_EQ(total<Left>(access) + total<Right>(access), 2);
  };
  const std::jthread other([&] { read(tx); });
  read(tx);
}

// Each of two writers stays until the other is in again, so the world is never free of writers
// unless the locks keep one out. Only then does the other's patience run out.
TEST_F(Progress, FullAccessIsNotStarvedByARelayOfWriters) {
  constexpr int most_legs = 200'000;
  constexpr std::chrono::milliseconds patience(200);
  std::mutex mutex;
  std::condition_variable changed;
  int legs = 0;
  bool served = false;
  const auto relay = [&]<class T>(T) {
    for (;;) {
      const auto tx = shared.begin<Write<T>>();
      std::unique_lock lock(mutex);
      const int mine = ++legs;
      changed.notify_all();
      if (served || mine >= most_legs) return;
      changed.wait_for(lock, patience, [&] { return legs != mine; });
    }
  };
  const std::jthread left(relay, Left{});
  const std::jthread right(relay, Right{});
  {
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return legs >= 10; });
  }
  const auto tx = shared.begin<FullAccess>();
  const std::scoped_lock lock(mutex);
  served = true;
  EXPECT_LT(legs, most_legs);
}

TEST(FirstQuery, ComesFromTwoReadersAtOnce) {
  struct Unmet {
    int value = 0;
  };
  for (int round = 0; round < 50; ++round) {
    World world;
    world.spawn(Left{1}, Right{2});
    const SharedWorld shared(std::move(world));
    std::latch start(2);
    const auto read = [&] {
      start.arrive_and_wait();
      const auto tx = shared.begin<Read<Left, Right, Unmet>>();
      EXPECT_EQ(total<Unmet>(tx), 0);
      EXPECT_EQ(total<Left>(tx), 1);
      EXPECT_EQ((tx.query<const Right&, Without<Unmet>>().count()), 1U);
    };
    const std::jthread other(read);
    read();
  }
}

}  // namespace
}  // namespace weft::test
