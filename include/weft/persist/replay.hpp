// A replay file is a save, the events that came from outside for each tick after it, and a hash
// every so many ticks. Anything else that changes the world between ticks is not recorded.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "weft/persist/options.hpp"
#include "weft/world/world.hpp"

namespace weft {

class ReplayRecorder {
 public:
  /// A hash is taken at each tick that is a multiple of `hash_every`, unless that is 0.
  explicit ReplayRecorder(std::uint64_t hash_every = 60);
  ReplayRecorder(ReplayRecorder&& other) noexcept;
  ReplayRecorder& operator=(ReplayRecorder&& other) noexcept;
  ~ReplayRecorder();

  /// Call it just before each tick. If the world has gone back, the ticks from there on are dropped
  /// first. A tick that was skipped is an `Error`.
  void record(World& world);

  /// `record`, and then one tick.
  template <class Schedule, class... Executor>
  void run(World& world, const Schedule& schedule, Executor&... executor) {
    record(world);
    schedule.run(world, executor...);
  }

  /// These end the replay at the world as it is now, with a hash. Recording can go on after them.
  [[nodiscard]] std::vector<std::byte> to_bytes(World& world, const SaveOptions& options = {});
  void save(World& world, const std::filesystem::path& path, const SaveOptions& options = {});

 private:
  struct Data;

  std::uint64_t hash_every_;
  std::unique_ptr<Data> data_;  ///< Null until the first tick is recorded.
};

class Replay {
 public:
  /// Both check the whole file.
  explicit Replay(std::span<const std::byte> bytes, const LoadOptions& options = {});
  explicit Replay(const std::filesystem::path& path, const LoadOptions& options = {});

  [[nodiscard]] std::uint64_t first_tick() const noexcept;
  /// The world's `tick_count` at the end.
  [[nodiscard]] std::uint64_t last_tick() const noexcept;

  /// Loads the world as it was before the first tick. It must know the types of the inputs too.
  LoadReport start(World& world) const;

  /// Call it just after each tick: it emits the inputs of the next. If a hash was recorded there
  /// and the world's differs, that is an `Error` which says since when.
  void follow(World& world) const;

  /// One tick, and then `follow`. False, and no tick, at the end.
  template <class Schedule, class... Executor>
  bool step(World& world, const Schedule& schedule, Executor&... executor) const {
    if (world.tick_count() >= last_tick()) return false;
    schedule.run(world, executor...);
    follow(world);
    return true;
  }

  /// Copies share the file, and a move is a copy.
  Replay(const Replay&) = default;
  Replay& operator=(const Replay&) = default;
  ~Replay() = default;

 private:
  struct Data;

  std::shared_ptr<const Data> data_;
};

}  // namespace weft
