#pragma once

#include <cstddef>
#include <cstdint>
#include <weft/cluster/space.hpp>
#include <weft/mods.hpp>

#include "canvas.hpp"

namespace swarm {

/// What is simulated. A scene keeps all its state in the world, so a snapshot rewinds all of it.
class Scene {
 public:
  Scene() = default;
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;
  virtual ~Scene() = default;

  virtual void populate(weft::World& world, std::size_t entities, std::uint64_t seed) = 0;

  /// Runs exactly one tick of a schedule.
  virtual void tick(weft::World& world, weft::Executor& executor) { schedule.run(world, executor); }

  /// Paints the latest commit. Another thread may be in `tick` meanwhile.
  virtual void draw(const weft::SharedWorld& world, Canvas& canvas) const = 0;

  /// Makes the scene's types known, ahead of a load.
  virtual void declare(weft::World& /*world*/) const {}

  /// Takes on a world from a file, which may have been typed or edited: supplies what it leaves
  /// out, and throws if the scene could not run or draw it.
  virtual void adopt(weft::World& /*world*/) const {}

  [[nodiscard]] virtual weft::ModGrants grants() const { return {}; }

  /// For a cluster.
  [[nodiscard]] virtual weft::Axis axis() const {
    return {[](weft::Entity /*any*/) { return 0; }, 0};
  }

  /// The scene lists its systems, and mods follow.
  weft::DynamicSchedule schedule;
};

}  // namespace swarm
