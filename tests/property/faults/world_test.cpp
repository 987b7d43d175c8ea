// Each test makes one call again and again on equal worlds, failing its first allocation, then its
// second and so on, and likewise each component copy, until the call gets through.

#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <tuple>
#include <vector>
#include <weft/weft.hpp>

#include "property/faults/fault.hpp"
#include "support/expect_error.hpp"
#include "support/layouts.hpp"

namespace weft::test {
namespace {

/// Large enough that a few rows fill a page.
struct Bulk {
  std::array<std::byte, 16'000> bytes{};
};
struct Extra {
  int value = 0;
};
struct Probe {};
using Armor = ArmorIn<Storage::sparse>;

/// All that can be seen of a world, in pass order.
template <class Source>
std::string describe(const Source& source) {
  const auto text = [](const auto* tracked) {
    return tracked != nullptr ? " " + std::to_string(tracked->value()) : std::string(" -");
  };
  std::string lines = "resource" + text(source.template find_resource<Tracked>()) + "\n";
  source.each([&](Entity entity, const Tracked* table, const SparseTracked* sparse,
                  const UnversionedTracked* unversioned, const Extra* extra, const Armor* armor) {
    lines += std::to_string(entity.bits()) + text(table) + text(sparse) + text(unversioned) +
             (extra != nullptr ? " extra " + std::to_string(extra->value) : "") +
             (armor != nullptr ? " armor" : "") + "\n";
  });
  for (const Entity entity : visited<const SparseTracked&>(source)) {
    lines += std::to_string(entity.bits()) + " ";
  }
  return lines;
}

struct Scene {
  Scene(int rows, bool hold_snapshot, Fault fault) : world(options_for(fault, memory)) {
    const Entity doomed = world.spawn(Tracked(-1), SparseTracked(-1));
    past = world.snapshot();
    entities = spawn_each(world, rows, [](int number) {
      return std::tuple(Tracked(number), SparseTracked(number), UnversionedTracked(number), Bulk{});
    });
    world.add(entities.back(), Armor{});
    plain = spawn_each(world, rows, [](int number) { return std::tuple(Bulk{}, Extra{number}); });
    world.spawn(Tracked(-2));
    world.destroy(doomed);
    world.set_resource(Tracked(-3));
    // Empties the pool, so that each page the call needs is an allocation.
    world.compact();
    if (hold_snapshot) {
      held = world.snapshot();
    }
  }

  CountingResource memory;
  World world;
  Entities entities;
  /// Their components are trivially copyable, which takes other paths.
  Entities plain;
  Snapshot past;
  std::optional<Snapshot> held;
};

using Call = std::function<void(Scene&)>;

/// What the scene holds and what becomes of it. The probes expose the ids issued next, and a table
/// that a failed call left behind would come before theirs.
std::string future_of(Scene& scene, const Call& call) {
  std::string story = describe(scene.world);
  for (int probe = 0; probe < 3; ++probe) {
    story += std::to_string(scene.world.spawn(Probe{}).bits()) + "\n";
  }
  call(scene);
  scene.world.validate();
  return story + describe(scene.world) + (scene.held ? describe(*scene.held) : "");
}

/// Returns how many times the call failed.
int sweep(const Call& call, Fault fault, int rows, bool hold_snapshot) {
  Scene untouched(rows, hold_snapshot, fault);
  const std::string expected_future = future_of(untouched, call);
  Scene unhindered(rows, false, fault);
  call(unhindered);
  const std::string expected_result = describe(unhindered.world);

  for (int allowed = 0; !testing::Test::HasFailure(); ++allowed) {
    SCOPED_TRACE(testing::Message() << name_of(fault, allowed) << " fails; " << rows
                                    << " rows; snapshot " << hold_snapshot);
    const Census census;
    bool succeeded = false;
    expect_no_leak([&] {
      Scene scene(rows, hold_snapshot, fault);
      succeeded = gets_through([&] { call(scene); }, scene.memory, fault, allowed);
      scene.world.validate();
      EXPECT_EQ(succeeded ? describe(scene.world) : future_of(scene, call),
                succeeded ? expected_result : expected_future);
    });
    if (succeeded) return allowed;
  }
  return 0;
}

/// Returns how many times the call failed, over tables that end inside a page and at its edge.
int sweep(const Call& call, Fault fault) {
  int failures = 0;
  for (const int rows : {3, 8}) {
    failures += sweep(call, fault, rows, false) + sweep(call, fault, rows, true);
  }
  return failures;
}

int sweep_memory(const Call& call) {
  return sweep(call, Fault::allocation) + sweep(call, Fault::heap);
}

void expect_all_or_nothing(const Call& call) {
  for (const Fault fault : {Fault::allocation, Fault::heap, Fault::copy}) {
    EXPECT_GT(sweep(call, fault), 0) << name_of(fault, 0);
  }
}

TEST(Failure, SpawnIntoAnOldTable) {
  expect_all_or_nothing([](Scene& scene) {
    const auto bundle = std::tuple(Tracked(1), SparseTracked(2), UnversionedTracked(3), Bulk{});
    scene.world.spawn(bundle);
  });
}

TEST(Failure, SpawnIntoANewTable) {
  expect_all_or_nothing([](Scene& scene) {
    const Tracked tracked(1);
    scene.world.spawn(Extra{}, Armor{}, tracked, SparseTracked(2));
  });
}

TEST(Failure, SpawnManyIntoAnOldTable) {
  expect_all_or_nothing([](Scene& scene) {
    auto bundle = std::tuple(Tracked(1), SparseTracked(2), UnversionedTracked(3), Bulk{});
    scene.world.spawn_many(5, [&bundle](std::size_t) { return bundle; });
  });
}

TEST(Failure, SpawnManyIntoANewTable) {
  expect_all_or_nothing([](Scene& scene) {
    const Tracked tracked(1);
    scene.world.spawn_many(20, [&](std::size_t) { return std::tuple(tracked, Extra{}, Armor{}); });
  });
}

TEST(Failure, AddThatMovesAndReplaces) {
  expect_all_or_nothing([](Scene& scene) {
    const auto bundle = std::tuple(Tracked(7), SparseTracked(8), UnversionedTracked(9));
    scene.world.add(scene.entities[0], bundle, Extra{}, Armor{});
  });
}

TEST(Failure, AddThatOnlyReplaces) {
  expect_all_or_nothing([](Scene& scene) {
    const auto bundle = std::tuple(Tracked(7), SparseTracked(8));
    scene.world.add(scene.entities[1], bundle);
  });
}

TEST(Failure, EmplaceThatReplaces) {
  expect_all_or_nothing([](Scene& scene) {
    const Tracked tracked(7);
    scene.world.emplace<Tracked>(scene.entities[1], tracked);
  });
}

TEST(Failure, Remove) {
  expect_all_or_nothing([](Scene& scene) {
    scene.world.remove<UnversionedTracked, SparseTracked, Tracked>(scene.entities[0]);
  });
}

TEST(Failure, Destroy) {
  expect_all_or_nothing([](Scene& scene) { scene.world.destroy(scene.entities[0]); });
}

TEST(Failure, DestroyAll) {
  expect_all_or_nothing([](Scene& scene) { scene.world.destroy_all<Tracked, With<Bulk>>(); });
}

TEST(Failure, DestroyAllOfPartOfATable) {
  expect_all_or_nothing([](Scene& scene) { scene.world.destroy_all<Tracked, Without<Armor>>(); });
}

TEST(Failure, ChangesToTriviallyCopyableComponents) {
  const auto make = [](std::size_t) { return std::tuple(Bulk{}, Extra{7}); };
  const std::vector<Call> calls{
      [&](Scene& scene) { scene.world.spawn(make(0)); },
      [&](Scene& scene) { scene.world.spawn_many(9, make); },
      [](Scene& scene) { scene.world.spawn_many(40, [](std::size_t) { return Extra{}; }); },
      [](Scene& scene) { scene.world.add(scene.plain[0], 0.5); },
      [](Scene& scene) { scene.world.add(scene.plain[0], Armor{}); },
      [](Scene& scene) { scene.world.remove<Extra>(scene.plain[0]); },
      [](Scene& scene) { scene.world.remove<Armor>(scene.entities.back()); },
      [](Scene& scene) { scene.world.destroy(scene.plain[0]); },
      [](Scene& scene) { scene.world.destroy_all<Extra>(); },
  };
  for (int index = 0; const Call& call : calls) {
    SCOPED_TRACE(testing::Message() << "call " << index++);
    EXPECT_GT(sweep_memory(call), 0);
  }
}

TEST(Failure, SpawnManyWhoseFunctionThrowsSeveralPagesIn) {
  World world = churned_world();
  world.spawn(Extra{1});
  World twin(world.snapshot());
  const auto failing = [](std::size_t row) { return row < 9000 ? Extra{} : throw CopyFailure(); };
  EXPECT_THROW(world.spawn_many(10'000, failing), CopyFailure);
  expect_error(ErrorKind::misuse, [&] {
    world.spawn_many(2, [&](std::size_t) { return Ref<Extra>(world.spawn()); });
  });
  world.validate();
  for (World* each : {&world, &twin}) {
    each->spawn_many(many, [](std::size_t) { return Extra{2}; });
  }
  EXPECT_EQ(describe(world), describe(twin));
}

TEST(Failure, WriteAccess) {
  expect_all_or_nothing([](Scene& scene) { scene.world.get<Tracked>(scene.entities[1]).set(7); });
  expect_all_or_nothing(
      [](Scene& scene) { scene.world.get<SparseTracked>(scene.entities[1]).set(7); });
  expect_all_or_nothing([](Scene& scene) { scene.world.resource<Tracked>().set(7); });
}

TEST(Failure, SetResource) {
  expect_all_or_nothing([](Scene& scene) {
    const Tracked tracked(7);
    scene.world.set_resource(tracked);
  });
}

TEST(Failure, Snapshot) {
  const Call call = [](Scene& scene) { scene.held = scene.world.snapshot(); };
  EXPECT_GT(sweep_memory(call), 0);
  EXPECT_EQ(sweep(call, Fault::copy), 0) << "a snapshot copies no component";
}

TEST(Failure, Restore) {
  int failures = 0;
  for (const Ids ids : {Ids::exact, Ids::fresh}) {
    const Call call = [ids](Scene& scene) { scene.world.restore(scene.past, ids); };
    failures += sweep_memory(call);
    EXPECT_EQ(sweep(call, Fault::copy), 0) << "a restore copies no component";
  }
  EXPECT_GT(failures, 0);
}

TEST(Failure, RestoreFromAnUnrelatedWorld) {
  World stranger;
  spawn_each(stranger, 4, [](int number) { return std::tuple(Tracked(number), SparseTracked()); });
  stranger.set_resource(Tracked(9));
  const Snapshot snapshot = stranger.snapshot();
  for (const Ids ids : {Ids::exact, Ids::fresh}) {
    expect_all_or_nothing([&](Scene& scene) { scene.world.restore(snapshot, ids); });
  }
}

TEST(Failure, Fork) {
  EXPECT_GT(sweep_memory([](Scene& scene) { World(scene.past).validate(); }), 0);
}

TEST(Failure, APassLeavesAValidWorldThatCanBeRestored) {
  const Call pass = [](Scene& scene) {
    scene.world.each([](Entity entity, Tracked& tracked, SparseTracked*, Commands& commands) {
      commands.add(commands.spawn(tracked), Extra{});
      commands.remove<Bulk>(entity);
    });
    scene.world.compact();
  };
  for (const Fault fault : {Fault::allocation, Fault::heap, Fault::copy}) {
    int allowed = 0;
    for (bool succeeded = false; !succeeded; ++allowed) {
      const Census census;
      Scene scene(5, true, fault);
      const std::string before = describe(*scene.held);
      succeeded = gets_through([&] { pass(scene); }, scene.memory, fault, allowed);
      scene.world.validate();
      scene.world.restore(*scene.held);
      ASSERT_EQ(describe(scene.world.snapshot()), before) << allowed;
    }
    EXPECT_GT(allowed, 1);
  }
}

TEST(Failure, AWorldThatCannotGetMemoryIsAnError) {
  CountingResource memory;
  memory.fail_after(0);
  expect_error(
      ErrorKind::memory, [&] { return World({.memory = &memory}).spawn(Extra{}); }, "memory");
}

}  // namespace
}  // namespace weft::test
