#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "weft/base/entity.hpp"

namespace weft {

/// From the entities of a world that was merged to their copies.
class EntityMap {
 public:
  /// The original, and its copy.
  using Pair = std::pair<Entity, Entity>;

  EntityMap() noexcept = default;
  /// \private In ascending order of the originals' `index()`.
  explicit EntityMap(std::vector<Pair> pairs) noexcept : pairs_(std::move(pairs)) {}

  /// Null for an entity that was not in that world.
  [[nodiscard]] Entity operator[](Entity original) const noexcept;

  [[nodiscard]] std::size_t size() const noexcept { return pairs_.size(); }
  [[nodiscard]] auto begin() const noexcept { return pairs_.begin(); }
  [[nodiscard]] auto end() const noexcept { return pairs_.end(); }

 private:
  std::vector<Pair> pairs_;
};

}  // namespace weft
