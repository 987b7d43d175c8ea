// A world at one moment, for code that knows none of its types. It is a snapshot or a save, and
// gives every value in its saved form.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "weft/persist/image.hpp"

namespace weft::detail::inspector {

struct FrameType {
  std::string name;
  std::uint32_t shape = 0;  ///< That of an empty struct if its fields are not known.
  bool opaque = false;
  bool sparse = false;
  bool in_lanes = false;
  std::uint64_t size = 0;   ///< Of one value, less what it owns.
  std::uint64_t count = 0;  ///< As a component.
};

struct FrameTable {
  std::vector<std::uint32_t> types;
  std::uint32_t rows = 0;
};

struct FrameLink {
  std::uint32_t type;
  Entity other;
  bool outgoing;
  std::string text;
};

class Frame {
 public:
  Frame() = default;
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;
  virtual ~Frame() = default;

  /// Null if the slot has none.
  [[nodiscard]] virtual Entity entity(std::uint32_t slot) const = 0;

  /// These take an entity that is alive. A value lasts as long as `scratch` is left alone.
  [[nodiscard]] virtual std::uint32_t table_of(Entity entity) const = 0;
  [[nodiscard]] virtual bool has(std::uint32_t type, Entity entity) const = 0;
  [[nodiscard]] virtual std::optional<SavedValue> component(
      std::uint32_t type, Entity entity, std::vector<std::byte>& scratch) const = 0;
  [[nodiscard]] virtual Entity parent(Entity entity) const = 0;
  [[nodiscard]] virtual bool has_children(Entity entity) const = 0;
  [[nodiscard]] virtual std::vector<Entity> children(Entity entity) const = 0;
  [[nodiscard]] virtual std::vector<FrameLink> links(Entity entity, std::size_t most) const = 0;

  [[nodiscard]] virtual std::optional<SavedValue> resource(
      std::uint32_t type, std::vector<std::byte>& scratch) const = 0;

  [[nodiscard]] bool alive(Entity id) const { return id && entity(id.index()) == id; }
  /// `none` if there is none.
  [[nodiscard]] std::uint32_t find_type(std::string_view name) const;
  /// Fails, and suggests the nearest.
  [[nodiscard]] std::uint32_t type_named(std::string_view name) const;
  /// Empty if it has no `Name`.
  [[nodiscard]] std::string name_of(Entity entity) const;

  std::uint64_t tick = 0;
  std::uint32_t slots = 0;
  std::vector<SavedShape> shapes;
  std::vector<FrameType> types;  ///< Ordered by name.
  std::vector<FrameTable> tables;
  std::optional<Stats> memory;  ///< A save has none.
};

std::shared_ptr<const Frame> frame_of(Image image);

}  // namespace weft::detail::inspector
