#pragma once

#include <cstddef>
#include <cstdint>
#include <weft/weft.hpp>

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
  virtual void tick(weft::World& world, weft::Executor& executor) = 0;

  /// Paints the latest commit. Another thread may be in `tick` meanwhile.
  virtual void draw(const weft::SharedWorld& world, Canvas& canvas) const = 0;

  /// Covers every entity's id and values, in the world's order.
  virtual std::uint64_t digest(const weft::World& world) = 0;
};

}  // namespace swarm
