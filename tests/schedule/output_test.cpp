// What passes between rows and systems: reductions, events, effects and reads of other entities.
#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string>
#include <weft/weft.hpp>

#include "support/layouts.hpp"
#include "support/shuffle.hpp"

namespace weft::test {
namespace {

using Number = std::uint64_t;

/// Neither associative nor commutative.
Number blend(Number a, Number b) { return (a ^ (a >> 29U)) * 0x9e3779b97f4a7c15U + b; }

struct Item {
  Number value;
};
template <std::size_t Bytes>
struct Ballast {
  std::array<char, Bytes> bytes{};
};
using Skipped = FrozenIn<Storage::sparse>;

struct Touch {
  void each(Item&) const {}
};
template <class... Filters>
struct Fold {
  [[nodiscard]] Number each(const Item& item, Filters...) const { return item.value; }
  [[nodiscard]] Number reduce(Number a, Number b) const { return blend(a, b); }
  void finish(Number folded) { result = folded; }
  Number result = 1;
};

/// Spawns a table, and folds its blocks into `total`, less the rows that `skips` picks.
template <class Extra>
void spawn_table(World& world, Number rows, bool (*skips)(Number), std::optional<Number>& total) {
  std::vector<Number> block;
  for (Number row = 0; row < rows; ++row) {
    const Number value = blend(rows, row);
    const Entity entity = world.spawn(Item{value}, Extra{});
    if (skips(row)) {
      world.add<Skipped>(entity);
    } else {
      block.push_back(value);
    }
    if (!block.empty() && (row % 256 == 255 || row + 1 == rows)) {
      const Number folded = std::accumulate(block.begin() + 1, block.end(), block.front(), blend);
      total = total ? blend(*total, folded) : folded;
      block.clear();
    }
  }
}

template <class System>
void expect_fold_order(bool (*skips)(Number)) {
  World world;
  std::optional<Number> total;
  spawn_table<Ballast<1>>(world, 3, skips, total);
  spawn_table<Ballast<2>>(world, 4500, skips, total);
  spawn_table<Ballast<9000>>(world, 600, skips, total);
  spawn_table<Ballast<3>>(world, 5, skips, total);
  spawn_table<Ballast<4>>(world, 257, skips, total);
  for (const std::size_t threads : {1U, 2U, 8U, 64U}) {
    for (const bool fuse : {false, true}) {
      ShuffledExecutor executor(threads, threads);
      Schedule<Touch, System>({.fuse = fuse}).run(world, executor);
      EXPECT_EQ(world.resource<System>().result, total) << threads << " threads, fuse " << fuse;
    }
  }
}

TEST(Reduce, FoldsLeftWithinBlocksAndThenOverThem) {
  expect_fold_order<Fold<>>([](Number) { return false; });
}

TEST(Reduce, BlocksCountRowsThatDoNotMatch) {
  expect_fold_order<Fold<Without<Skipped>>>(
      [](Number row) { return row % 3 == 0 || (row > 700 && row < 1400); });
}

TEST(Reduce, GivesADefaultValueWhenNothingMatched) {
  World world;
  Schedule<Fold<>>().run(world);
  EXPECT_EQ(world.resource<Fold<>>().result, 0U);
}

struct Word {
  std::string text;
};
struct Sentence {
  static Sentence combine(Sentence a, const Sentence& b) {
    a.text.insert(0, 1, '(').append(b.text).append(")");
    return a;
  }
  std::string text;
};
struct Phrase {
  std::string text;
};
struct alignas(256) Parcel {
  using Effect = Parcel;
  static Parcel apply(const Parcel& old, std::span<const Parcel> effects) {
    for (const Parcel& effect : effects) effect.expect_aligned();
    return {Tracked(old.cargo.value() + effects.back().cargo.value())};
  }
  void expect_aligned() const { EXPECT_EQ(reinterpret_cast<std::uintptr_t>(this) % 256, 0U); }
  Tracked cargo{0};
};
struct Journal {
  using Effect = char;
  static Journal apply(const Journal& old, std::span<const char> effects) {
    Journal result = old;
    result.text.append(effects.begin(), effects.end()).append(";");
    return result;
  }
  std::string text;
};
struct Tally {
  Number value = 0;
};

}  // namespace
}  // namespace weft::test

template <>
struct weft::Traits<weft::test::Phrase> {
  static test::Phrase combine(test::Phrase a, const test::Phrase& b) {
    a.text.insert(0, 1, '(').append(b.text).append(")");
    return a;
  }
};

template <>
struct weft::Traits<weft::test::Tally> {
  static constexpr auto storage = Storage::sparse;
  using Effect = test::Number;
  static test::Tally apply(const test::Tally& old, std::span<const Effect> effects) {
    test::Tally result = old;
    for (const Effect effect : effects) result.value = test::blend(result.value, effect);
    return result;
  }
};

namespace weft::test {
namespace {

struct Letter {
  char value;
};

template <class Events>
std::string joined(const Events& events) {
  std::string text;
  for (const auto& event : events) text.append(event.text).append(" ");
  return text;
}

template <class Event>
struct Speak {
  void start(Out<Event> out) const { out.emit({"<"}); }
  void each(const Letter& letter, Out<Event> out) const { out.emit({{letter.value}}); }
  void finish(Out<Event> out) const { out.emit({">"}); }
};
template <class Event>
struct Sign {
  void start(Out<Event> out) const { out.emit({"!"}); }
};
template <class Event>
struct Listen {
  void start(In<Event> events, Delayed<Event> delayed) {
    now = joined(events);
    before = joined(delayed);
  }
  std::string now;
  std::string before;
};

template <class Event>
void expect_events(const std::string& first, const std::string& second) {
  World world;
  world.spawn(Letter{'a'});
  world.spawn(Letter{'b'});
  world.emit(Event{"1"});
  world.emit(Event{"2"});
  EXPECT_TRUE(world.last_events<Event>().empty());
  const Snapshot start = world.snapshot();
  const Schedule<Listen<Event>, Speak<Event>, Sign<Event>> schedule;
  for (int attempt = 0; attempt < 2; ++attempt) {
    schedule.run(world);
    const Snapshot middle = world.snapshot();
    EXPECT_EQ(world.resource<Listen<Event>>().now, first);
    EXPECT_EQ(world.resource<Listen<Event>>().before, "");
    schedule.run(world);
    EXPECT_EQ(world.resource<Listen<Event>>().before, first);
    EXPECT_EQ(joined(world.last_events<Event>()), second);
    EXPECT_EQ(joined(middle.last_events<Event>()), first);
    Schedule<Touch>().run(world);
    EXPECT_TRUE(world.last_events<Event>().empty());
    world.emit(Event{"abandoned"});
    world.restore(start);
  }
  World fork(start);
  Schedule<Touch>().run(fork);
  EXPECT_FALSE(fork.last_events<Event>().empty());
}

TEST(Events, FormAListOfInputThenScheduleAndRowOrder) {
  expect_events<Word>("1 2 < a b > ! ", "< a b > ! ");
}

TEST(Events, FoldLeftWithCombine) {
  expect_events<Sentence>("((((((12)<)a)b)>)!) ", "((((<a)b)>)!) ");
  expect_events<Phrase>("((((((12)<)a)b)>)!) ", "((((<a)b)>)!) ");
}

struct Post {
  void each(Entity entity, const Item& item, Out<Parcel> out, Effects<Parcel> effects) const {
    const Parcel parcel{Tracked(static_cast<int>(item.value))};
    out.emit(parcel);
    effects.send(entity, parcel);
  }
};

TEST(Events, AndEffectsCarryAlignedOwningPayloads) {
  const Census census;
  World world;
  const Entities all = spawn_each(world, many, [](int number) {
    return std::tuple{Item{static_cast<Number>(number)}, Parcel{}};
  });
  ThreadPool pool(3);
  Snapshot held;
  for (int tick = 0; tick < 3; ++tick) {
    world.emit(Parcel{Tracked(-1)});
    held = world.snapshot();
    Schedule<Post>().run(world, pool);
    int expected = -1;
    for (const Parcel& parcel : world.last_events<Parcel>()) {
      parcel.expect_aligned();
      ASSERT_EQ(parcel.cargo.value(), expected++);
    }
    EXPECT_EQ(expected, many);
  }
  EXPECT_EQ(world.get<Parcel>(all[5]).cargo.value(), 15);
  EXPECT_EQ(held.get<Parcel>(all[5]).cargo.value(), 10);
}

struct Aim {
  Entity target;
};
struct Write {
  void each(const Letter& letter, const Aim& aim, Effects<Journal> journals) const {
    journals.send(aim.target, letter.value);
  }
};
struct Stamp {
  void each(const Aim& aim, Effects<Journal> journals) const { journals.send(aim.target, '#'); }
};
template <int>
struct Peek {
  void each(const Journal& journal, Out<Word> out) const { out.emit({journal.text}); }
};

TEST(Effects, ApplyOnceInOrderAfterTheLastSenderEvenIfItIsSkipped) {
  World world;
  const Entity book = world.spawn(Journal{"."});
  world.spawn(Journal{"idle"});
  world.spawn(Letter{'a'}, Aim{book});
  world.spawn(Letter{'b'}, Aim{book});
  const Schedule<Write, Peek<0>, Stamp, Peek<1>> schedule;
  schedule.run(world);
  EXPECT_EQ(joined(world.last_events<Word>()), ". idle .ab##; idle ");
  schedule.disable<Stamp>(world);
  schedule.run(world);
  EXPECT_EQ(joined(world.last_events<Word>()), ".ab##; idle .ab##;ab; idle ");
}

struct Swap {
  void finish(Commands& commands, Effects<Journal>) const {
    commands.destroy(doomed);
    commands.spawn(Journal{"heir"});
    commands.add(late, Journal{"late"});
  }
  Entity doomed;
  Entity late;
};

TEST(Effects, FollowCommandsAndSkipTargetsThatAreDeadOrLackTheComponent) {
  World world;
  const Entity doomed = world.spawn(Journal{});
  const Entity late = world.spawn();
  const Entity bare = world.spawn();
  for (const Entity target : {doomed, late, bare, Entity{}, Entity::from_bits(~Number{0})}) {
    world.spawn(Letter{'x'}, Aim{target});
  }
  world.set_resource(Swap{doomed, late});
  Schedule<Write, Swap, Peek<0>>().run(world);
  EXPECT_EQ(joined(world.last_events<Word>()), "heir latex; ");
  world.validate();
}

struct Vote {
  void each(const Item& item, const Aim& aim, Effects<Tally> tallies) const {
    tallies.send(aim.target, item.value);
  }
};
struct Recount {
  void each(Entity entity, Changed<Tally>, Out<Entity> out) const { out.emit(entity); }
};

TEST(Effects, MayBeDeclaredInTraitsKeepRowOrderAndCountAsChanges) {
  World world = churned_world();
  const Entities boxes = spawn_each(world, 3, [](int) { return Tally{}; });
  const Schedule<Vote, Recount> schedule;
  schedule.run(world);
  std::array<Number, 3> expected{};
  for (Number number = 0; number < many; ++number) {
    world.spawn(Item{number}, Aim{boxes[number % 2]});
    expected[number % 2] = blend(expected[number % 2], number);
  }
  ShuffledExecutor executor(1);
  schedule.run(world, executor);
  for (std::size_t box = 0; box < 3; ++box) {
    EXPECT_EQ(world.get<Tally>(boxes[box]).value, expected[box]);
  }
  EXPECT_EQ(world.last_events<Entity>().size(), 2U);
}

template <class Health>
struct Rotate {
  void each(Health& health, const Aim& aim, Lookup<Health> others) const {
    health.value = others.find(aim.target)->value;
  }
};

WEFT_LAYOUT_TEST(LookupParameter, SeesValuesAsThePassBegan) {
  const Entities all =
      spawn_each(world, many, [](int number) { return std::tuple{Health{number}, Aim{}}; });
  for (std::size_t i = 0; i < all.size(); ++i) {
    world.get<Aim>(all[i]).target = all[(i + many - 1) % many];
  }
  ThreadPool pool(3);
  const Schedule<Rotate<Health>> schedule;
  schedule.run(world);
  schedule.run(world, pool);
  const Snapshot held = world.snapshot();
  schedule.run(world, pool);
  for (std::size_t i = 0; i < all.size(); ++i) {
    ASSERT_EQ(held.get<Health>(all[(i + 2) % many]).value, static_cast<int>(i));
    ASSERT_EQ(world.get<Health>(all[(i + 3) % many]).value, static_cast<int>(i));
  }
}

template <class Health, class Frozen>
struct AddLeaders {
  void each(Health& health, const Query<const Health&, With<Frozen>>& leaders) const {
    int sum = 0;
    for (const auto [leader] : leaders) sum += leader.value;
    leaders.each([&](const Health& leader) { sum += leader.value; });
    health.value += sum;
  }
};

WEFT_LAYOUT_TEST(QueryParameter, SeesValuesAsThePassBegan) {
  world.spawn(Health{1}, Frozen{});
  world.spawn(Health{1}, Frozen{});
  world.spawn_many(many, [](std::size_t) { return Health{1}; });
  ThreadPool pool(3);
  const Schedule<AddLeaders<Health, Frozen>> schedule;
  schedule.run(world, pool);
  int right = 0;
  world.each([&](const Health& health) { right += health.value == 5 ? 1 : 0; });
  EXPECT_EQ(right, many + 2);
}

}  // namespace
}  // namespace weft::test
