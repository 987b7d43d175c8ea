// A tick on many threads: its bits, its allocations and its profile. And the pool itself.
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cfenv>
#include <cstdio>
#include <fstream>
#include <latch>
#include <sstream>
#include <thread>
#include <weft/profiler.hpp>
#include <weft/weft.hpp>

#include "support/counting_resource.hpp"
#include "support/expect_error.hpp"
#include "support/heap.hpp"
#include "support/layouts.hpp"
#include "support/shuffle.hpp"

namespace weft::test {
namespace {

struct Position {
  float x;
};
struct Velocity {
  using Effect = float;
  static Velocity apply(const Velocity& old, std::span<const float> pushes) {
    Velocity result = old;
    for (const float push : pushes) result.x = result.x * 0.9F + push;
    return result;
  }
  float x;
};
struct Rival {
  Entity entity;
};
struct Spark {
  float x;
};
struct Noise {
  static Noise combine(Noise a, const Noise& b) { return {a.level + b.level}; }
  float level;
};
using Tired = FrozenIn<Storage::sparse>;

struct Accelerate {
  void each(Velocity& velocity, const Position& position) const {
    velocity.x = velocity.x * 0.99F - position.x / 7;
  }
};
struct Move {
  void each(Position& position, const Velocity& velocity) const { position.x += velocity.x * 0.1F; }
};
struct Shove {
  void each(const Rival& rival, Lookup<Position> positions, Random random,
            Effects<Velocity> pushes) const {
    pushes.send(rival.entity, positions.find(rival.entity)->x * random.uniform(0.0F, 0.1F));
  }
};
struct Weigh {
  [[nodiscard]] float each(const Position& position, Out<Noise> noise) const {
    noise.emit({position.x / 3});
    return position.x;
  }
  [[nodiscard]] float reduce(float a, float b) const { return a + b; }
  void finish(float sum) { total += sum; }
  float total = 0;
};
struct Strike {
  void each(Entity entity, const Position& position, With<Rival>, Tick tick, Commands& commands,
            Out<Spark> sparks) const {
    commands.spawn(Spark{position.x});
    sparks.emit({position.x});
    tick.count % 2 == 0 ? commands.add<Tired>(entity) : commands.remove<Tired>(entity);
  }
};
struct Fade {
  void each(Entity entity, Added<Spark>, Commands& commands) const { commands.destroy(entity); }
};
using Game = Schedule<Fade, Accelerate, Move, Weigh, Shove, Strike>;

constexpr int rivals = 300;

World arena(const WorldOptions& options = {}) {
  World world(options);
  const auto body = [](int number) {
    return std::tuple{Position{static_cast<float>(number) / 3}, Velocity{1}};
  };
  const Entities crowd = spawn_each(world, many, body);
  spawn_each(world, rivals, [&](int number) {
    return std::tuple{body(number), Rival{crowd[static_cast<std::size_t>(number % 40 * 103)]}};
  });
  return world;
}

std::vector<std::uint64_t> play(const Game& game, Executor& executor, const Snapshot& start,
                                bool snapshots) {
  World world(start);
  Snapshot held;
  for (int tick = 0; tick < 4; ++tick) {
    if (snapshots) held = world.snapshot();
    game.run(world, executor);
  }
  std::vector<std::uint64_t> bits;
  const auto note = [&](float value) { bits.push_back(std::bit_cast<std::uint32_t>(value)); };
  world.each([&](const Position& position, const Velocity& velocity) {
    note(position.x);
    note(velocity.x);
  });
  world.each([&](Entity entity, const Spark& spark) {
    bits.push_back(entity.bits());
    note(spark.x);
  });
  note(world.resource<Weigh>().total);
  note(world.last_events<Noise>()[0].level);
  return bits;
}

TEST(SameBits, OnEveryPlan) {
  const Snapshot start = arena().snapshot();
  ThreadPool alone(1);
  const auto expected = play(Game({.fuse = false, .wide_vectors = false}), alone, start, false);
  for (const std::size_t threads : {1U, 2U, 3U, 8U}) {
    ThreadPool pool(threads);
    for (unsigned plan = 0; plan < 8; ++plan) {
      const Game game({.fuse = (plan & 1U) != 0, .wide_vectors = (plan & 2U) != 0});
      EXPECT_TRUE(play(game, pool, start, (plan & 4U) != 0) == expected)
          << threads << " threads, plan " << plan;
    }
  }
}

/// Runs every task on a new thread that rounds to nearest, whatever the caller does.
class ForeignExecutor final : public Executor {
 public:
  [[nodiscard]] std::size_t concurrency() const override { return 2; }
  void run(std::size_t count, Task task) override {
    ++runs;
    std::thread([&] {
      std::fesetround(FE_TONEAREST);
      for (std::size_t index = count; index-- > 0;) task(index);
      EXPECT_EQ(std::fegetround(), FE_TONEAREST);
    }).join();
  }
  int runs = 0;
};

TEST(SameBits, UnderTheCallersRoundingMode) {
  const Snapshot start = arena().snapshot();
  ThreadPool alone(1);
  ThreadPool pool(3);
  ForeignExecutor foreign;
  const auto nearest = play(Game(), alone, start, false);
  ASSERT_EQ(std::fesetround(FE_UPWARD), 0);
  const auto upward = play(Game(), alone, start, false);
  EXPECT_TRUE(play(Game(), pool, start, false) == upward);
  EXPECT_TRUE(play(Game(), foreign, start, false) == upward);
  std::fesetround(FE_TONEAREST);
  EXPECT_FALSE(upward == nearest);
  EXPECT_GT(foreign.runs, 0);
}

TEST(SameBits, WhenForksShareAScheduleAndAPool) {
  const Snapshot start = arena().snapshot();
  const Game game;
  ThreadPool pool(3);
  std::vector<std::uint64_t> theirs;
  std::thread other([&] { theirs = play(game, pool, start, true); });
  const auto ours = play(game, pool, start, false);
  other.join();
  EXPECT_TRUE(ours == theirs);
}

template <class T>
struct Double {
  void each(T& value) const { value.x *= 2; }
};

TEST(Sharing, IndependentSweepsAreOfferedInOneRun) {
  World world = arena();
  ForeignExecutor fused;
  ForeignExecutor unfused;
  using Both = Schedule<Double<Position>, Double<Velocity>>;
  Both().run(world, fused);
  Both({.fuse = false}).run(world, unfused);
  EXPECT_EQ(fused.runs, 1);
  EXPECT_EQ(unfused.runs, 2);
}

TEST(SteadyState, ATickAllocatesNothing) {
  CountingResource memory;
  for (const std::size_t threads : {0U, 3U}) {
    for (std::pmr::memory_resource* resource :
         std::initializer_list<std::pmr::memory_resource*>{&memory, nullptr}) {
      const std::size_t at_first = heap::allocations();
      World world = arena({.memory = resource});
      ASSERT_GT(heap::allocations(), at_first);
      ThreadPool pool(threads);
      const Game game;
      const auto run_ticks = [&] {
        for (int tick = 0; tick < 8; ++tick) {
          world.emit(Noise{1});
          threads == 0 ? game.run(world) : game.run(world, pool);
        }
      };
      run_ticks();
      const std::pair before{memory.allocations(), heap::allocations()};
      run_ticks();
      EXPECT_EQ(std::pair(memory.allocations(), heap::allocations()), before) << threads;
    }
  }
}

TEST(Profiler, CountsRunsAndRows) {
  Profiler profiler;
  World world = arena();
  ThreadPool pool(3);
  const Game game({.profiler = &profiler});
  game.run(world, pool);
  game.disable<Shove>(world);
  game.run(world);
  std::ostringstream table;
  for (const SystemProfile& system : profiler.systems()) {
    table << system.name.substr(system.name.rfind(':') + 1) << ' ' << system.runs << ' '
          << system.rows << ' ' << system.last_rows << ", ";
  }
  EXPECT_EQ(table.str(),
            "Fade 2 300 300, Accelerate 2 9000 4500, Move 2 9000 4500, Weigh 2 9000 4500, "
            "Shove 1 300 0, Strike 2 600 300, ");
  profiler.clear();
  EXPECT_TRUE(profiler.systems().empty());
}

struct Throw {
  void start(Res<const bool> fails) const {
    if (*fails) throw std::runtime_error("told to fail");
  }
};

TEST(Profiler, LeavesOutTheRowsOfAFailedTick) {
  Profiler profiler;
  World world = arena();
  const Schedule<Move, Throw> schedule({.fuse = false, .profiler = &profiler});
  world.set_resource(true);
  EXPECT_THROW(schedule.run(world), std::runtime_error);
  world.set_resource(false);
  schedule.run(world);
  EXPECT_EQ(profiler.systems().at(0).last_rows, world.size());
}

/// Checks the text against the part of JSON that a trace uses, and counts its spans.
std::size_t count_spans(const std::string& trace) {
  const char* span = R"x(\{"ph":"X","pid":1,"tid":[0-9]+(,"(ts|dur)":(0|[1-9][0-9]*)\.[0-9]+){2})x"
                     R"x((,"(cat|name)":"([^"\\]|\\["\\])+"){2}\},?)x";
  std::istringstream lines(trace);
  std::string line;
  std::getline(lines, line);
  EXPECT_EQ(line, R"({"displayTimeUnit":"ns","traceEvents":[)");
  std::size_t spans = 0;
  for (bool more = lines.peek() == '{'; more && std::getline(lines, line); ++spans) {
    more = line.ends_with(',');
    EXPECT_TRUE(testing::Matcher<const std::string&>(testing::MatchesRegex(span)).Matches(line))
        << line;
  }
  std::getline(lines, line, '\0');
  EXPECT_EQ(line, "]}\n");
  return spans;
}

template <char>
struct Quoted {
  void start() const {}
};

TEST(Profiler, WritesATraceOfBoundedLength) {
  World world = arena();
  ShuffledExecutor executor(1);
  for (const std::size_t capacity : {0U, 3U, 1000U}) {
    Profiler profiler(capacity);
    Schedule<Move, Quoted<'"'>, Quoted<'\\'>>({.profiler = &profiler}).run(world, executor);
    const std::size_t spans = count_spans(profiler.trace());
    EXPECT_LE(spans, capacity);
    EXPECT_GE(spans, std::min<std::size_t>(capacity, 6));
  }
}

TEST(Profiler, SavesTheTraceOrSaysWhyNot) {
  const Profiler profiler;
  const std::string path =
      testing::TempDir() + "weft-trace-" + std::to_string(std::random_device()()) + ".json";
  profiler.write_trace(path);
  std::string saved;
  std::getline(std::ifstream(path), saved, '\0');
  EXPECT_EQ(saved, profiler.trace());
  expect_error([&] { profiler.write_trace(path + "/below"); }, path);
  EXPECT_EQ(std::remove(path.c_str()), 0);
}

void expect_each_index_once(ThreadPool& pool, std::size_t count) {
  std::vector<int> calls(count);
  pool.run(count, [&](std::size_t index) { ++calls.at(index); });
  EXPECT_EQ(calls, std::vector(count, 1));
}

TEST(ThreadPool, CallsEachIndexOnce) {
  for (const std::size_t threads : {1U, 2U, 8U}) {
    ThreadPool pool(threads);
    for (std::size_t count = 0; count < 100; ++count)
      expect_each_index_once(pool, count * count / 4);
  }
}

TEST(ThreadPool, RunsMayNestAndOverlap) {
  ThreadPool pool(3);
  const auto nest = [&] {
    for (int round = 0; round < 50; ++round) {
      pool.run(5, [&](std::size_t) { expect_each_index_once(pool, 20); });
    }
  };
  std::thread other(nest);
  nest();
  other.join();
}

TEST(ThreadPool, UsesAllItsThreadsAtOnce) {
  ThreadPool pool(4);
  std::vector<std::thread::id> threads(pool.concurrency());
  std::latch together(std::ssize(threads));
  pool.run(threads.size(), [&](std::size_t index) {
    threads[index] = std::this_thread::get_id();
    together.arrive_and_wait();
  });
  EXPECT_EQ(std::ranges::count(threads, std::this_thread::get_id()), 1);
}

TEST(ThreadPool, HasLimits) {
  EXPECT_EQ(ThreadPool(0).concurrency(), 1U);
  EXPECT_GE(ThreadPool().concurrency(), 1U);
  expect_error(ErrorKind::limit, [] { return ThreadPool(ThreadPool::max_threads + 1); }, "1024");
}

}  // namespace
}  // namespace weft::test
