// A function given to a query may ask for more than the query names. That must not hide access
// from the planner, nor get past a read-only source.
#include <gtest/gtest.h>

#include <stdexcept>
#include <string>
#include <utility>
#include <weft/weft.hpp>

#include "support/expect_error.hpp"

namespace weft::test {
namespace {

struct Marker {
  int value = 0;
};
struct Points {
  int value = 0;
};
struct Total {
  int value = 0;
};

struct Score {
  void each(Points& points) const { ++points.value; }
};

TEST(QueryOfAMember, CommandsOfItsFunctionComeAfterEarlierPasses) {
  struct Spawner {
    void start(const Query<const Marker&>& markers) const {
      markers.each([](const Marker&, Commands& commands) { commands.spawn(Points{}); });
    }
  };
  World world;
  world.spawn(Marker{});
  Schedule<Score, Spawner>().run(world);
  EXPECT_EQ(std::get<0>(world.query<const Points&>().single()).value, 0);
}

TEST(QueryOfAMember, ALookupOfItsFunctionSeesEarlierPasses) {
  struct Summer {
    void start(const Query<Entity, const Marker&>& markers) const {
      markers.each([](Entity entity, Lookup<Points> points, Res<Total> total) {
        total->value += points.find(entity)->value;
      });
    }
  };
  World world;
  world.set_resource(Total{});
  world.spawn(Marker{}, Points{});
  Schedule<Score, Summer>().run(world);
  EXPECT_EQ(world.resource<Total>().value, 1);
}

TEST(QueryOfAMember, SeesTheChangesSinceThatMemberLastRan) {
  struct Watch {
    void start(const Query<Points&, Changed<Points>>& changed) {
      seen = 0;
      for (auto& [points] : changed) seen += points.value++;
    }
    int seen = 0;
  };
  World world;
  const Entity first = world.spawn(Points{1});
  world.spawn(Points{10});
  const Schedule<Watch> schedule;
  schedule.run(world);
  EXPECT_EQ(world.resource<Watch>().seen, 11);
  schedule.run(world);
  EXPECT_EQ(world.resource<Watch>().seen, 0);
  world.get<Points>(first).value = 5;
  schedule.run(world);
  EXPECT_EQ(world.resource<Watch>().seen, 5);
}

TEST(QueryOfAnEach, RefusesAFunctionThatReachesFurther) {
  struct Destroyer {
    void each(const Marker&, const Query<const Points&>& all) const {
      all.each([](Entity entity, Commands& commands) { commands.destroy(entity); });
    }
  };
  struct Peeker {
    void each(const Marker&, const Query<const Marker&>& all) const {
      all.each([](const Marker&, Lookup<Points>) {});
    }
  };
  World world;
  world.spawn(Marker{}, Points{});
  expect_error([&] { Schedule<Destroyer>().run(world); }, "outer each");
  expect_error([&] { Schedule<Peeker>().run(world); }, "outer each");
  EXPECT_EQ(world.size(), 1U);
}

TEST(ReadOnlyQuery, RefusesAFunctionThatWrites) {
  World world;
  world.set_resource(Total{});
  world.spawn(Marker{});
  ThreadPool pool(2);
  const auto destroy = [](Entity entity, Commands& commands) { commands.destroy(entity); };
  const auto count = [](const Marker&, Res<Total> total) { ++total->value; };
  for (const auto& query :
       {world.snapshot().query<const Marker&>(), std::as_const(world).query<const Marker&>()}) {
    expect_error([&] { query.each(destroy); }, "can only read");
    expect_error([&] { query.each(pool, destroy); }, "can only read");
    expect_error([&] { query.each(count); }, "can only read");
  }
  EXPECT_EQ(world.size(), 1U);
  EXPECT_EQ(world.resource<Total>().value, 0);
}

TEST(QueryOfAnEach, ALookupAmongItsTermsSeesThePassStart) {
  struct Chain {
    void each(Points& points, const Query<const Marker&, Lookup<Points>>& markers) const {
      markers.each(
          [&](Entity entity, Lookup<Points> all) { points.value += all.find(entity)->value; });
    }
  };
  World world;
  world.spawn(Points{1}, Marker{});
  const Entity later = world.spawn(Points{0});
  Schedule<Chain>().run(world);
  EXPECT_EQ(world.get<Points>(later).value, 1);
}

TEST(QueryOfAMember, ServesSeveralTasksAtOnce) {
  struct Summer {
    void start(const Query<const Points&>& all, Executor& executor) {
      executor.run(std::size(sums), [&](std::size_t task) {
        for (int round = 0; round < 2000; ++round)
          all.each([&](const Points& points) { sums[task] += points.value; });
      });
    }
    int sums[8] = {};
  };
  World world;
  world.spawn(Points{1});
  ThreadPool pool(4);
  Schedule<Summer>().run(world, pool);
  for (const int sum : world.resource<Summer>().sums) EXPECT_EQ(sum, 2000);
  world.spawn(Points{});
}

template <int Place>
struct Roll {
  void start(const Query<const Marker&>& markers) {
    markers.each([&](Random random) { rolled = random.u64(); });
  }
  std::uint64_t rolled = 0;
};

TEST(QueryOfAMember, HasTheRandomStreamOfItsSystem) {
  World world;
  world.spawn(Marker{});
  Schedule<Roll<0>, Roll<1>>().run(world);
  EXPECT_NE(world.resource<Roll<0>>().rolled, world.resource<Roll<1>>().rolled);
}

TEST(AssigningToAWorld, IsRefusedWhileItIsInUse) {
  struct Restart {
    void start(World& world) const { world = World(); }
  };
  World world;
  world.spawn(Marker{});
  expect_error([&] { Schedule<Restart>().run(world); }, "Restart", "assigning");
  expect_error([&] { world.each([&](Entity) { world = World(); }); }, "assigning");
  const auto by_command = [](Commands& commands) {
    commands.run([](World& same) { same = World(); });
  };
  expect_error([&] { world.each(by_command); }, "assigning");
  EXPECT_EQ(world.size(), 1U);
}

struct Message {
  static Message combine(Message earlier, const Message& next) {
    if (next.text.empty()) throw std::invalid_argument("empty");
    earlier.text += next.text;
    return earlier;
  }
  std::string text;
};

TEST(Input, ACombineThatThrowsFailsTheTickAndSparesItsSnapshot) {
  World world;
  const Message first{std::string(40, 'a')};
  world.emit<Message>(first);
  const Snapshot before = world.snapshot();
  world.emit(Message{});
  EXPECT_THROW(Schedule<Score>().run(world), std::invalid_argument);
  world.validate();
  world.restore(before);
  world.emit(Message{"b"});
  Schedule<Score>().run(world);
  ASSERT_EQ(world.last_events<Message>().size(), 1U);
  EXPECT_EQ(world.last_events<Message>()[0].text, first.text + "b");
  world.validate();
}

}  // namespace
}  // namespace weft::test
