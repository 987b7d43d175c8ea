// Old pages and page maps are patched and used again. No version that is held may ever notice.
#include <gtest/gtest.h>

#include <array>
#include <deque>
#include <map>
#include <random>
#include <vector>
#include <weft/weft.hpp>

#include "support/counting_resource.hpp"
#include "support/expect_error.hpp"
#include "support/layouts.hpp"

namespace weft::test {
namespace {

/// Four to a page, so that a small world has long page maps.
template <Storage>
struct Wide {
  explicit Wide(int value = 0) : number(value) {}
  [[nodiscard]] int value() const { return number; }
  void set(int value) { number = value; }

  int number;
  std::array<std::byte, 9'000> filler{};
};

}  // namespace
}  // namespace weft::test

template <weft::Storage Kind>
struct weft::Traits<weft::test::Wide<Kind>> {
  static constexpr auto storage = Kind;
};

namespace weft::test {
namespace {

using Model = std::map<Entity, int>;

template <class T, class Source>
Model contents(const Source& source) {
  Model model;
  source.each([&](Entity entity, const T& value) { model[entity] = value.value(); });
  return model;
}

/// Random transactions beside readers, snapshots and forks that hold on to random versions.
template <class T>
class Shuffle {
 public:
  explicit Shuffle(unsigned seed) : random_(seed) {
    auto full = shared_.begin<FullAccess>();
    for (int i = 0; i < 280; ++i) model_[full.spawn(T(i), Filler())] = i;
  }

  void run(int steps, bool with_failures) {
    for (int step = 0; step < steps && !testing::Test::HasFailure(); ++step) {
      if (with_failures && below(3) == 0) {
        memory_.fail_after(below(3));
        Census::fail_after(static_cast<std::int64_t>(below(20)));
      }
      try {
        below(5) == 0 ? transact(shared_.begin<FullAccess>()) : transact(shared_.begin<Write<T>>());
      } catch (const CopyFailure&) {
        EXPECT_TRUE(with_failures);
      } catch (const Error& error) {
        EXPECT_EQ(error.kind(), ErrorKind::memory) << error.what();
      }
      memory_.stop_failing();
      Census::stop_failing();
      check_and_hold();
    }
  }

 private:
  struct Filler {
    std::array<std::byte, 9'000> bytes{};
  };

  std::size_t below(std::size_t bound) { return random_() % bound; }
  Entity pick(const Model& model) {
    return std::next(model.begin(), static_cast<std::ptrdiff_t>(below(model.size())))->first;
  }

  template <class Tx>
  void transact(Tx tx) {
    Model next = model_;
    for (std::size_t left = below(4); left-- > 0;) {
      const int value = static_cast<int>(below(1000));
      const Entity entity = pick(next);
      const std::size_t choice = below(12);
      if (choice < 5) tx.set(entity, T(next[entity] = value));
      for (int i = 0; choice == 5 && i < 150; ++i) {
        const Entity other = pick(next);
        tx.template get<T>(other).set(++next[other]);
      }
      if (choice == 6) tx.each([&](Entity each, T& own) { own.set(++next[each]); });
      if (choice == 7) static_cast<void>(*tx.template query<T&>().begin());
      if constexpr (std::is_convertible_v<Tx, Access<FullAccess>>) {
        if (choice == 8 && tx.destroy(entity)) next.erase(entity);
        if (choice == 9) next[tx.spawn(T(value), Filler())] = value;
        if (choice == 10 && below(4) == 0) tx.compact();
        if (choice == 11 && !snapshots_.empty()) {
          tx.restore(snapshots_.front().first);
          next = snapshots_.front().second;
        }
      }
    }
    ASSERT_EQ(contents<T>(tx), next);
    tx.validate();
    if (below(6) == 0) {
      tx.abort();
    } else {
      model_ = next;
    }
  }

  void check_and_hold() {
    ASSERT_EQ(contents<T>(shared_.begin<Read<T>>()), model_);
    if (below(4) == 0) readers_.emplace(below(5), std::pair(shared_.begin<Read<T>>(), model_));
    if (const auto reader = readers_.find(below(5)); reader != readers_.end()) {
      ASSERT_EQ(contents<T>(reader->second.first), reader->second.second);
      reader->second.first.validate();
      readers_.erase(reader);
    }
    if (below(12) == 0) snapshots_.emplace_back(shared_.snapshot(), model_);
    if (snapshots_.empty() || below(6) != 0) return;
    World fork(snapshots_.front().first);
    Model expected = snapshots_.front().second;
    snapshots_.pop_front();
    const Entity entity = pick(expected);
    fork.get<T>(entity).set(expected[entity] = -5);
    ASSERT_EQ(contents<T>(fork), expected);
  }

  std::mt19937 random_;
  Census census_;
  CountingResource memory_;
  SharedWorld shared_{World({.memory = &memory_})};
  Model model_;
  std::map<std::size_t, std::pair<Transaction<Read<T>>, Model>> readers_;
  std::deque<std::pair<Snapshot, Model>> snapshots_;
};

template <class T>
void shuffle() {
  Shuffle<T>(1).run(200, false);
  Shuffle<T>(2).run(200, true);
}

TEST(Reuse, OfATrivialColumn) { shuffle<Wide<Storage::table>>(); }
TEST(Reuse, OfATrivialSparseSet) { shuffle<Wide<Storage::sparse>>(); }
TEST(Reuse, OfValuesThatOwnSomething) { shuffle<Tracked>(); }

TEST(Reuse, AScatteredWriteCopiesItsRowsAloneEvenBesideASlowReader) {
  const Census census;
  CountingResource memory;
  World world({.memory = &memory});
  const Entities entities = spawn_each(world, many, [](int number) { return Tracked(number); });
  SharedWorld shared(std::move(world));
  const auto frame = [&] {
    const auto reader = shared.begin<Read<Tracked>>();
    for (std::size_t i = 0; i < 10; ++i)
      shared.begin<Write<Tracked>>().set(entities[i * 460], Tracked(0));
  };
  for (int warm = 0; warm < 4; ++warm) frame();
  const std::int64_t copies = census.copies();
  const std::size_t allocations = memory.allocations();
  for (int measured = 0; measured < 10; ++measured) frame();
  EXPECT_LE(census.copies() - copies, 400);
  EXPECT_EQ(memory.allocations(), allocations);
  shared.begin<FullAccess>().compact();
  EXPECT_EQ(census.live(), many);
}

TEST(Reuse, KeepsNoValueOfADestroyedEntityAlive) {
  const Census census;
  SharedWorld shared;
  const Entity entity = shared.begin<FullAccess>().spawn(Tracked(1));
  for (int round = 0; round < 3; ++round) shared.begin<Write<Tracked>>().set(entity, Tracked(2));
  shared.begin<FullAccess>().destroy(entity);
  EXPECT_EQ(census.live(), 0);
}

TEST(Reuse, ManyHeldVersionsAreAllFreedInTheEnd) {
  const Census census;
  SharedWorld shared;
  std::deque<Transaction<Read<Tracked>>> readers;
  for (int version = 0; version < 300; ++version) {
    shared.begin<Write<Tracked>>().set_resource(Tracked(version));
    readers.push_back(shared.begin<Read<Tracked>>());
  }
  for (int version = 0; version < 300; ++version, readers.pop_front()) {
    EXPECT_EQ(readers.front().resource<Tracked>().value(), version);
    shared.begin<Write<Tracked>>().set_resource(Tracked(-1));
  }
  shared.begin<Write<Tracked>>().set_resource(Tracked(-1));
  EXPECT_EQ(census.live(), 1);
}

}  // namespace
}  // namespace weft::test
