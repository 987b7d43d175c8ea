#include <gtest/gtest.h>

#include <optional>
#include <stdexcept>
#include <thread>
#include <vector>
#include <weft/weft.hpp>

#include "support/expect_error.hpp"
#include "support/layouts.hpp"

namespace weft::test {
namespace {

struct Key {
  int code = 0;
};
struct Idle {
  void start() {}
};

TEST(Inbox, AppliesWhatCameInOrderAndSkipsTheDead) {
  const Census census;
  World world;
  const Entity kept = world.spawn(Key{});
  const Entity doomed = world.spawn();
  const Inbox inbox = world.inbox();
  inbox.add(kept, Tracked(1));
  inbox.add(kept, Tracked(2), UnversionedTracked(3));
  inbox.remove<Key>(kept);
  inbox.destroy(doomed);
  inbox.spawn<Key>();
  inbox.add(doomed, Tracked(4));
  inbox.emit(Key{5});
  EXPECT_FALSE(world.has<Tracked>(kept));
  world.each([&](Entity) { expect_error([&] { world.drain(); }, "drain"); });
  EXPECT_EQ(world.drain(), 7U);
  EXPECT_EQ(world.drain(), 0U);
  EXPECT_EQ(world.get<Tracked>(kept).value(), 2);
  EXPECT_EQ(census.live(), 2);
  EXPECT_EQ(world.count<Key>(), 1U);
  Schedule<Idle>().run(world);
  EXPECT_EQ(world.last_events<Key>()[0].code, 5);
}

TEST(Inbox, KeepsWhatFollowsAChangeThatThrows) {
  World world;
  const Inbox inbox = world.inbox();
  inbox.spawn(Key{1});
  inbox.run([](World& same) { same.drain(); });
  inbox.spawn(Key{2});
  expect_error([&] { world.drain(); }, "drain");
  inbox.spawn(Key{3});
  EXPECT_EQ(world.drain(), 2U);
  std::vector<int> codes;
  world.each([&](const Key& key) { codes.push_back(key.code); });
  EXPECT_EQ(codes, (std::vector<int>{1, 2, 3}));
}

TEST(Inbox, OutlivesItsWorld) {
  const Census census;
  const Inbox inbox = World().inbox();
  EXPECT_FALSE(inbox.spawn(UnversionedTracked()));
  World().inbox().spawn(Tracked());
  EXPECT_EQ(census.live(), 0);
}

TEST(Inbox, KeepsEachSendersOrder) {
  constexpr int senders = 3;
  constexpr int each_sends = 500;
  SharedWorld shared;
  std::vector<std::jthread> threads;
  threads.reserve(senders);
  for (int sender = 0; sender < senders; ++sender) {
    threads.emplace_back([inbox = shared.inbox(), sender] {
      for (int i = 0; i < each_sends; ++i) inbox.spawn(Key{i * senders + sender});
    });
  }
  for (std::size_t drained = 0; drained < senders * each_sends;) {
    drained += shared.begin<FullAccess>().drain();
  }
  int next[senders] = {};
  shared.snapshot().each(
      [&](const Key& key) { EXPECT_EQ(key.code / senders, next[key.code % senders]++); });
  EXPECT_EQ(next[0], each_sends);
}

}  // namespace
}  // namespace weft::test
