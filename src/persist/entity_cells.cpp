#include "persist/entity_cells.hpp"

#include <algorithm>
#include <numeric>

namespace weft::detail {
namespace {

/// Calls `visit(slot, cell)`.
template <class Visit>
void for_each_cell(const Image& image, const Visit& visit) {
  const auto visit_all = [&](std::uint32_t type, std::span<const Entity> owners,
                             const SavedValues& values) {
    SavedCursor cursor(image, image.types[type], values);
    for (const Entity owner : owners) {
      visit(owner.index(), EntityCell{type, {}, cursor.next().bytes().data()});
    }
  };
  for (const SavedTable& table : image.tables) {
    for (std::size_t i = 0; i < table.types.size(); ++i) {
      visit_all(table.types[i], table.entities, table.columns[i]);
    }
  }
  for (std::uint32_t index = 0; index < image.types.size(); ++index) {
    const SavedType& type = image.types[index];
    visit_all(index, type.owners, type.values);
    SavedCursor cursor(image, type, type.link_values);
    for (const SavedLink& link : type.links) {
      visit(link.source.index(), EntityCell{index, link.target, cursor.next().bytes().data()});
    }
  }
}

}  // namespace

EntityCells::EntityCells(const Image& image) {
  std::size_t count = image.dead.size();
  for (const SavedTable& table : image.tables) count += table.entities.size();
  entities_.resize(count);
  parents_.resize(count);
  for (const SavedTable& table : image.tables) {
    for (const Entity entity : table.entities) entities_[entity.index()] = entity;
  }
  for (const SavedFamily& family : image.families) {
    for (const Entity child : family.children) parents_[child.index()] = family.parent;
  }

  // Each start is first the end of the slot's cells, and comes down as they are put in.
  starts_.resize(count + 1);
  for_each_cell(image, [&](std::uint32_t slot, const EntityCell& /*cell*/) { ++starts_[slot]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  cells_.resize(starts_.back());
  for_each_cell(
      image, [&](std::uint32_t slot, const EntityCell& cell) { cells_[--starts_[slot]] = cell; });
  for (std::size_t slot = 0; slot < count; ++slot) {
    std::sort(cells_.data() + starts_[slot], cells_.data() + starts_[slot + 1],
              [](const EntityCell& a, const EntityCell& b) {
                return a.type != b.type ? a.type < b.type : a.target < b.target;
              });
  }
}

}  // namespace weft::detail
