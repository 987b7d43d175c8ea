// A world's members, for outer values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "runtime/ready.hpp"
#include "weft/world/world.hpp"

namespace weft::detail::runtime {

Entity spawn(World& world, std::span<const Given> components);
bool add(World& world, Entity entity, std::span<const Given> components);
bool remove(World& world, Entity entity, std::span<const Given> components);

/// These have no values if there is no such component, resource or event.
Column find_component(const State& state, Entity entity, const View& view) noexcept;
Column find_resource(const State& state, const View& view) noexcept;
Column events_of(const List& events) noexcept;

/// Changes the view's fields and no others. False if the entity is dead or lacks the component.
bool set_fields(World& world, Entity entity, Given component);
/// The same for a resource, which is made if there is none.
void set_resource(World& world, Given resource);
void emit(World& world, Given event);

/// Changes that wait, with copies of their values. The views must outlast it.
class ChangeList {
 public:
  enum class Kind : std::uint8_t { spawn, add, remove, destroy, set_parent };

  void record(Kind kind, Entity target, std::span<const Given> components = {}, Entity parent = {});
  /// As `Commands` do, it skips a change that is aimed at a dead entity.
  void apply(World& world) const;

  [[nodiscard]] bool empty() const noexcept { return changes_.empty(); }

 private:
  struct Change {
    Kind kind;
    Entity target;
    Entity parent;
    std::size_t first_part;
    std::size_t end_part;
  };
  struct Part {
    const View* view;
    std::size_t offset;
    bool has_value;
  };

  std::vector<Change> changes_;
  std::vector<Part> parts_;
  std::vector<std::byte> bytes_;
};

}  // namespace weft::detail::runtime
