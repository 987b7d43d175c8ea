// An image by entity instead of by table.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "weft/persist/image.hpp"

namespace weft::detail {

/// A component, or a link from the entity.
struct EntityCell {
  std::uint32_t type = 0;
  Entity target;  ///< Null for a component.
  const std::byte* bytes = nullptr;

  [[nodiscard]] std::pair<std::string_view, Entity> key(const Image& image) const noexcept {
    return {image.types[type].name, target};
  }
  [[nodiscard]] SavedValue value(const Image& image) const noexcept {
    return {image.shapes.data(), image.types[type].shape, bytes};
  }
};

class EntityCells {
 public:
  explicit EntityCells(const Image& image);

  [[nodiscard]] std::uint32_t slots() const noexcept {
    return static_cast<std::uint32_t>(entities_.size());
  }
  /// Null if the slot has none.
  [[nodiscard]] Entity entity(std::uint32_t slot) const noexcept {
    return slot < slots() ? entities_[slot] : Entity();
  }
  [[nodiscard]] Entity parent(std::uint32_t slot) const noexcept { return parents_[slot]; }
  /// Ordered by their keys.
  [[nodiscard]] std::span<const EntityCell> cells(std::uint32_t slot) const noexcept {
    return std::span(cells_).subspan(starts_[slot], starts_[slot + 1] - starts_[slot]);
  }

 private:
  std::vector<Entity> entities_;
  std::vector<Entity> parents_;
  std::vector<std::size_t> starts_;
  std::vector<EntityCell> cells_;
};

}  // namespace weft::detail
