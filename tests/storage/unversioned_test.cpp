#include <gtest/gtest.h>

#include <mutex>
#include <thread>
#include <tuple>
#include <vector>
#include <weft/weft.hpp>

#include "support/layouts.hpp"

namespace weft::test {
namespace {

/// Can be neither copied nor moved.
struct Socket {
  explicit Socket(int number) : port(number) {}
  std::mutex mutex;
  int port;
};

using Health = HealthIn<Storage::table>;
using Handle = UnversionedTracked;

}  // namespace
}  // namespace weft::test

template <>
struct weft::Traits<weft::test::Socket> {
  static constexpr auto storage = Storage::unversioned;
};

namespace weft::test {
namespace {

class Unversioned : public testing::Test {
 public:
  Census census;
  World world = churned_world();
};

TEST_F(Unversioned, AnImmovableValueKeepsItsAddress) {
  const Entity other = world.spawn();
  const Entity entity = world.spawn(Health{1});
  world.emplace<Socket>(other, 22);
  world.emplace<Socket>(entity, 80);
  const Socket* address = world.find<Socket>(entity);

  const Snapshot snapshot = world.snapshot();
  for (int port = 0; port < many; ++port) {
    world.emplace<Socket>(world.spawn(), port);
  }
  world.destroy(other);
  world.add(entity, 0.5);
  world.compact();
  world.validate();
  EXPECT_EQ(world.find<Socket>(entity), address);
  world.restore(snapshot);
  world.validate();
  ASSERT_EQ(world.find<Socket>(entity), address);
  EXPECT_EQ(address->port, 80);
}

TEST_F(Unversioned, DiesWithItsEntityOrOnRemovalEvenUnderASnapshot) {
  const Entities entities = spawn_each(world, 4, [](int number) { return Handle(number); });
  const Snapshot snapshot = world.snapshot();
  world.add(entities[0], Handle(10));
  EXPECT_EQ(census.live(), 4);
  EXPECT_EQ(world.get<Handle>(entities[0]).value(), 10);
  world.remove<Handle>(entities[1]);
  world.destroy(entities[2]);
  EXPECT_EQ(census.live(), 2);
  EXPECT_FALSE(world.has<Handle>(world.spawn()));
  EXPECT_EQ(world.destroy_all<Handle>(), 2U);
  EXPECT_EQ(census.live(), 0);
  world.validate();
}

TEST_F(Unversioned, SnapshotsAndForksLeaveItOut) {
  const Entity entity = world.spawn(Health{1}, Handle(2));
  world.set_resource(Handle(3));
  const Snapshot snapshot = world.snapshot();
  World fork(snapshot);
  EXPECT_FALSE(snapshot.has<Handle>(entity));
  EXPECT_EQ(snapshot.count<Handle>(), 0U);
  EXPECT_EQ(snapshot.find_resource<Handle>(), nullptr);
  EXPECT_TRUE(fork.has<Health>(entity));
  EXPECT_EQ(fork.find<Handle>(entity), nullptr);
  EXPECT_EQ(fork.find_resource<Handle>(), nullptr);
  fork.validate();

  world = World();
  EXPECT_EQ(census.live(), 0);
}

TEST_F(Unversioned, RestoreKeepsItOnEntitiesAliveOnBothSides) {
  for (const Ids ids : {Ids::exact, Ids::fresh}) {
    const Entity kept = world.spawn(Handle(1));
    const Entity late = world.spawn();
    const Entity revived = world.spawn(Handle(2));
    world.set_resource(Handle(3));
    const Snapshot snapshot = world.snapshot();
    world.get<Handle>(kept).set(10);
    world.add(late, Handle(20));
    world.resource<Handle>().set(30);
    world.destroy(revived);
    world.spawn(Handle(4));
    world.spawn(Handle(5));

    world.restore(snapshot, ids);
    world.validate();
    EXPECT_EQ(world.get<Handle>(kept).value(), 10);
    EXPECT_EQ(world.get<Handle>(late).value(), 20);
    EXPECT_EQ(world.resource<Handle>().value(), 30);
    EXPECT_TRUE(world.alive(revived));
    EXPECT_FALSE(world.has<Handle>(revived));
    EXPECT_FALSE(world.has<Handle>(world.spawn()));
    EXPECT_EQ(census.live(), 3);
    world.destroy_all<Handle>();
  }
}

TEST_F(Unversioned, NeverAffectsIdsOrOrder) {
  World plain = churned_world();
  const Entities entities = spawn_each(plain, 6, [](int number) { return Health{number}; });
  EXPECT_EQ(spawn_each(world, 6, [](int number) { return std::tuple(Health{number}, Handle()); }),
            entities);
  world.remove<Handle>(entities[0]);
  world.remove<Handle>(entities[2]);
  world.add(entities[2], Handle());
  world.add(entities[0], Handle());
  EXPECT_EQ(visited<const Health&>(world), entities);
  EXPECT_EQ((visited<const Health&, Handle&>(world)), entities);

  world.destroy_all<Health>();
  plain.destroy_all<Health>();
  EXPECT_EQ(world.spawn(), plain.spawn());
}

TEST_F(Unversioned, IsAQueryTermLikeAnyOther) {
  const Entity with = world.spawn(Health{1}, Handle(5));
  const Entity without = world.spawn(Health{2});
  EXPECT_EQ(visited<With<Handle>>(world), Entities{with});
  EXPECT_EQ((visited<const Health&, Without<Handle>>(world)), Entities{without});
  world.each([](Entity entity, const Health& health, Handle* handle, Commands& commands) {
    if (handle != nullptr) {
      handle->set(handle->value() + health.value);
    } else {
      commands.add(entity, Handle(7));
    }
  });
  EXPECT_EQ(world.get<Handle>(with).value(), 6);
  EXPECT_EQ(world.get<Handle>(without).value(), 7);
}

TEST_F(Unversioned, ItsPassesRunOnTheCallingThread) {
  spawn_each(world, 10 * many, [](int number) { return std::tuple(Health{number}, Handle()); });
  ThreadPool pool(4);
  std::vector<std::thread::id> threads;
  world.query<Health&, const Handle&>().each(
      pool, [&](Health&, const Handle&) { threads.push_back(std::this_thread::get_id()); });
  EXPECT_EQ(threads, std::vector(world.size(), std::this_thread::get_id()));
}

}  // namespace
}  // namespace weft::test
