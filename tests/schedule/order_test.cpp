// Which systems run, in what order, and what a schedule says about that.
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <weft/weft.hpp>

#include "support/expect_error.hpp"

namespace weft::test {
namespace {

struct Log {
  std::string text;
};

template <char Letter>
struct Say {
  void start(Res<Log> log) const { log->text += Letter; }
};
using A = Say<'a'>;
using B = Say<'b'>;
using C = Say<'c'>;

template <char Letter, class... Others>
struct SayAfter : Say<Letter> {
  using After = Systems<Others...>;
};
template <char Letter, class... Others>
struct SayBefore : Say<Letter> {
  using Before = Systems<Others...>;
};
template <char Letter, class... Others>
struct SayNeeding : Say<Letter> {
  using Needs = Systems<Others...>;
};

template <class AnySchedule>
std::string said(const AnySchedule& schedule, World& world) {
  world.set_resource(Log{});
  schedule.run(world);
  return world.resource<Log>().text;
}

/// Both kinds of schedule must agree.
template <class... Items>
std::string order_of() {
  World world;
  World twin;
  DynamicSchedule dynamic;
  (dynamic.add<Items>(), ...);
  std::string text = said(Schedule<Items...>(), world);
  EXPECT_EQ(said(dynamic, twin), text);
  return text;
}

TEST(Order, TakesTheFirstListedSystemThatIsReady) {
  EXPECT_EQ((order_of<C, A, B>()), "cab");
  EXPECT_EQ((order_of<SayAfter<'x', B>, A, B, C>()), "abxc");
  EXPECT_EQ((order_of<A, B, SayBefore<'x', A>, C>()), "bxac");
  EXPECT_EQ((order_of<SayAfter<'x', Module<A, C>>, A, B, C>()), "abcx");
  EXPECT_EQ((order_of<SayAfter<'x', C>, SayBefore<'y', C>, A>()), "xya");
}

TEST(Order, ModulesNestAndARepeatCountsOnce) {
  EXPECT_EQ((order_of<Module<B, Module<A, Module<>, B>>, C, A, Module<C>>()), "bac");
}

struct Bell {};
struct Ring : Say<'r'> {
  void finish(Out<Bell> out) const { out.emit({}); }
};
struct Hear : Say<'h'> {
  void finish(In<Bell>) const {}
};
struct Recall : Say<'d'> {
  void finish(Delayed<Bell>) const {}
};

TEST(Order, EmittersPrecedeReadersButNotDelayedOnes) {
  EXPECT_EQ((order_of<Hear, Recall, A, Ring, B>()), "darhb");
}

struct Off : Say<'o'> {
  [[nodiscard]] bool enabled() const { return false; }
};
struct Alternate : Say<'e'> {
  static constexpr int every = 2;
};

TEST(Order, NeedsSkipsASystemWhoseNeedIsAbsentOrDidNotRun) {
  using X = SayNeeding<'x', A>;
  EXPECT_EQ((order_of<X, A>()), "ax");
  EXPECT_EQ((order_of<X, SayNeeding<'y', X>, B>()), "b");
  EXPECT_EQ((order_of<SayNeeding<'x', Off>, SayAfter<'y', Off>, Off>()), "y");
  World world;
  const Schedule<SayNeeding<'x', Alternate>, Alternate> schedule;
  EXPECT_EQ(said(schedule, world), "ex");
  EXPECT_EQ(said(schedule, world), "");
  EXPECT_EQ(said(schedule, world), "ex");
}

enum class Mode { menu, play };
enum class Weather { sun, rain };
struct Begin {
  void finish(World& world) const { world.set_resource(Mode::play); }
};

TEST(When, LooksAtTheResourceAtEachSystemsTurn) {
  EXPECT_EQ((order_of<When<Mode::menu, A>, When<Mode::play, B, Begin>>()), "");
  World world;
  world.set_resource(Mode::menu);
  const Schedule<When<Mode::menu, A, Begin, B>, When<Mode::play, C>> schedule;
  EXPECT_EQ(said(schedule, world), "ac");
  EXPECT_EQ(said(schedule, world), "c");
}

TEST(When, NestedOnesMustAllHoldAndRepeatedOnesAreAlternatives) {
  World world;
  const Schedule<When<Mode::play, When<Weather::rain, A>, B>, When<Weather::sun, B>> schedule;
  world.set_resource(Mode::play);
  EXPECT_EQ(said(schedule, world), "b");
  world.set_resource(Weather::rain);
  EXPECT_EQ(said(schedule, world), "ab");
  world.set_resource(Mode::menu);
  EXPECT_EQ(said(schedule, world), "");
  world.set_resource(Weather::sun);
  EXPECT_EQ(said(schedule, world), "b");
}

struct Letter {
  char value = 'm';
};
struct Width {
  int value = 3;
};
struct Hidden {};

void advance(Letter& letter) { ++letter.value; }
void print(const Letter& letter, Res<Log> log) { log->text += letter.value; }
void stop(Res<Log> log) { log->text += '.'; }

TEST(Fn, MakesSystemsOfFunctions) {
  World world;
  const Schedule<ParallelFn<advance>, Fn<print>, Fn<stop>> schedule;
  EXPECT_EQ(said(schedule, world), ".");
  world.spawn(Letter{'a'});
  world.spawn(Letter{'x'});
  EXPECT_EQ(said(schedule, world), "by.");
}

using Glyph = Archetype<Letter, Width>;
using Secret = Archetype<Glyph, Hidden>;
static_assert(Secret::contains<Glyph> && !Glyph::contains<Secret> && Glyph::contains<Width>);

void print_glyph(Glyph, const Letter& letter, Res<Log> log) { log->text += letter.value; }

TEST(NamedArchetype, IsAConstructorAndATerm) {
  World world;
  world.spawn(Letter{'a'});
  world.spawn<Glyph>();
  const Entity secret = world.spawn<Secret>(Letter{'s'});
  EXPECT_EQ(world.get<Width>(secret).value, 3);
  EXPECT_EQ(world.count<Secret>(), 1U);
  EXPECT_EQ(said(Schedule<Fn<print_glyph>>(), world), "ms");
}

TEST(Switches, BelongToTheWorldAndRollBack) {
  World world;
  World other;
  const Schedule<A, B, C, SayNeeding<'x', A>> schedule;
  schedule.disable<Module<A, B>>(world);
  const Snapshot disabled = world.snapshot();
  EXPECT_EQ(said(schedule, world), "c");
  EXPECT_EQ(said(schedule, other), "abcx");
  schedule.enable<A>(world);
  schedule.reset<B>(world);
  EXPECT_EQ(said(schedule, world), "acx");
  world.restore(disabled);
  EXPECT_EQ(said(schedule, world), "c");
}

TEST(DynamicSchedule, AddsAndRemovesBetweenTicks) {
  World world;
  DynamicSchedule schedule;
  EXPECT_EQ(said(schedule, world), "");
  schedule.add<SayAfter<'x', B>, A>();
  EXPECT_EQ(said(schedule, world), "xa");
  const DynamicSchedule copy = schedule;
  schedule.add<B, A>();
  EXPECT_EQ(said(schedule, world), "abx");
  EXPECT_EQ(said(copy, world), "xa");
  EXPECT_TRUE(schedule.remove<A>());
  EXPECT_FALSE(schedule.remove<A>());
  EXPECT_FALSE((schedule.contains<A, B>()));
  EXPECT_EQ(said(schedule, world), "bx");
  expect_error([&] { schedule.disable<Ring>(world); }, "Ring", "not in this schedule");
}

struct Egg;
struct Hen : SayAfter<'h', Egg> {};
struct Egg : SayNeeding<'e', Hen> {};
struct Echo {
  void start(In<Bell>, Out<Bell>) const {}
};

TEST(DynamicSchedule, RefusesACycleAndStaysAsItWas) {
  World world;
  DynamicSchedule schedule;
  schedule.add<Hen>();
  expect_error([&] { schedule.add<A, Egg>(); }, "cycle", "Hen", "Egg");
  expect_error([&] { schedule.add<Echo>(); }, "cycle", "Echo", "Delayed");
  EXPECT_FALSE(schedule.contains<A>());
  EXPECT_EQ(said(schedule, world), "h");
}

struct Meddle {
  void start() const {
    expect_error([&] { schedule->add<B>(); }, "add", "between ticks");
    expect_error([&] { schedule->remove<A>(); }, "remove", "between ticks");
    expect_error([&] { schedule->on_checkpoint(nullptr); }, "between ticks");
  }
  void finish(Res<Log> log) const { log->text += 'm'; }
  DynamicSchedule* schedule;
};

TEST(DynamicSchedule, RefusesChangesDuringItsOwnTick) {
  World world;
  DynamicSchedule schedule;
  schedule.add<Meddle, A>();
  world.set_resource(Meddle{&schedule});
  EXPECT_EQ(said(schedule, world), "ma");
}

struct Shift {
  void each(Letter& letter) const { ++letter.value; }
};
struct Measure {
  void each(const Letter& letter, Width& width) const { width.value = letter.value - 'a'; }
};
struct Compare {
  using After = Systems<Measure>;
  void each(Entity, Lookup<Width>) const {}
};

bool holds(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

/// The first line that holds `part`.
std::string line_with(const std::string& text, std::string_view part) {
  const std::size_t at = text.find(part);
  if (at == std::string::npos) return {};
  const std::size_t start = text.rfind('\n', at) + 1;
  return text.substr(start, text.find('\n', at) - start);
}

TEST(Explain, GivesTheOrderTheSweepsAndTheObstacles) {
  using Three = Schedule<Compare, Shift, Measure>;
  const std::string text = Three().explain();
  EXPECT_PRED2(holds, line_with(text, "1. "), "Shift");
  EXPECT_PRED2(holds, line_with(text, "3. "), "Measure (After)");
  for (const char* part : {"Shift", "Measure"}) {
    EXPECT_PRED2(holds, line_with(text, "fused sweep"), part);
  }
  for (const char* part : {"Measure", "Compare", "Width", "Lookup"}) {
    EXPECT_PRED2(holds, line_with(text, "stage 2"), part);
  }
  EXPECT_EQ(line_with(Three({.fuse = false}).explain(), "fused sweep"), "");
}

TEST(Explain, DotHasANodeForEachSystemAndAnEdgeForEachConstraint) {
  const std::string text = Schedule<Compare, Shift, Measure>().dot();
  EXPECT_TRUE(text.starts_with("digraph"));
  EXPECT_EQ(std::ranges::count(text, '{'), std::ranges::count(text, '}'));
  EXPECT_PRED2(holds, line_with(text, "s2 [label"), "Compare");
  EXPECT_PRED2(holds, text, "s1 -> s2 [label=\"After\"]");
}

TEST(Checkpoint, SeesTheWorldBeforeAndAfterEachSystem) {
  World world;
  const Entity entity = world.spawn<Glyph>(Letter{'a'});
  Schedule<Shift, Measure, Off> schedule;
  std::string trail;
  schedule.on_checkpoint([&](const Checkpoint& at) {
    trail += at.system.back();
    trail += !at.after ? '<' : at.ran ? '>' : '-';
    trail += at.world.get<Letter>(entity).value;
    trail += std::to_string(at.world.get<Width>(entity).value).append(" ");
  });
  schedule.run(world);
  schedule.on_checkpoint(nullptr);
  schedule.run(world);
  EXPECT_EQ(trail, "t<a3 t>b3 e<b3 e>b1 f<b1 f-b1 ");
}

}  // namespace
}  // namespace weft::test
