// What goes when entities are destroyed, besides themselves.
#pragma once

#include <span>

#include "storage/relation.hpp"
#include "storage/slot_marks.hpp"
#include "world/core.hpp"

namespace weft::detail {

/// Whether it has a parent, a child or a link.
bool has_ties(const WorldCore& world, Entity entity) noexcept;

/// It is kept only for its memory.
class Reaper final : public Attachment {
 public:
  explicit Reaper(Pool& pool)
      : losses(&pool),
        marks_(&pool),
        found_(&pool),
        doomed_(&pool),
        relations_(&pool),
        links_(&pool) {}
  void dispose(Pool& pool) noexcept override { pool.unmake(this); }

  /// These entities, their descendants, and the sources that must not outlive any of them. Each
  /// tree is listed children first, in the order in which its top was found.
  std::span<const Entity> gather(const WorldCore& world, std::span<const Entity> entities);

  /// For those gathered: takes them out of the hierarchy, and removes their links.
  void prepare_cuts(WorldCore& world);
  void cut(WorldCore& world) const noexcept;

  SlotMarks losses;  ///< By table.

 private:
  SlotMarks marks_;
  Vector<Entity> found_;
  Vector<Entity> doomed_;
  Vector<Relation> relations_;
  Vector<std::uint32_t> links_;
};

}  // namespace weft::detail
