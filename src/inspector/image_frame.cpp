#include <algorithm>

#include "inspector/frame.hpp"
#include "persist/entity_cells.hpp"

namespace weft::detail::inspector {
namespace {

class ImageFrame final : public Frame {
 public:
  explicit ImageFrame(Image image) : image_(std::move(image)), cells_(image_) {
    tick = image_.tick;
    slots = cells_.slots();
    shapes = image_.shapes;
    shapes.push_back({.kind = Type::Kind::structure, .least_bytes = 1, .fixed = true});
    for (const SavedType& type : image_.types) {
      types.push_back(
          {.name = type.name,
           .shape = type.shape != none ? type.shape : static_cast<std::uint32_t>(shapes.size() - 1),
           .opaque = type.shape == none,
           .sparse = !type.owners.empty(),
           .size = has_no_bytes(shapes, type.shape) ? 0 : shapes[type.shape].least_bytes,
           .count = type.owners.size()});
    }
    tables_.resize(slots);
    for (const SavedTable& table : image_.tables) {
      for (const Entity entity : table.entities) {
        tables_[entity.index()] = static_cast<std::uint32_t>(tables.size());
      }
      for (const std::uint32_t type : table.types) types[type].count += table.entities.size();
      tables.push_back({table.types, static_cast<std::uint32_t>(table.entities.size())});
    }
  }

  [[nodiscard]] Entity entity(std::uint32_t slot) const override { return cells_.entity(slot); }
  [[nodiscard]] std::uint32_t table_of(Entity entity) const override {
    return tables_[entity.index()];
  }
  [[nodiscard]] bool has(std::uint32_t type, Entity entity) const override {
    return find_cell(type, entity) != nullptr;
  }
  [[nodiscard]] std::optional<SavedValue> component(
      std::uint32_t type, Entity entity, std::vector<std::byte>& /*scratch*/) const override {
    const EntityCell* cell = find_cell(type, entity);
    return cell == nullptr ? std::nullopt : std::optional(cell->value(image_));
  }

  [[nodiscard]] Entity parent(Entity entity) const override {
    return cells_.parent(entity.index());
  }
  [[nodiscard]] bool has_children(Entity entity) const override {
    return find_family(entity) != nullptr;
  }
  [[nodiscard]] std::vector<Entity> children(Entity entity) const override {
    const SavedFamily* family = find_family(entity);
    return family == nullptr ? std::vector<Entity>() : family->children;
  }

  [[nodiscard]] std::vector<FrameLink> links(Entity entity, std::size_t most) const override {
    std::vector<FrameLink> found;
    for (std::uint32_t index = 0; index < image_.types.size(); ++index) {
      const SavedType& type = image_.types[index];
      SavedCursor cursor(image_, type, type.link_values);
      for (const SavedLink& link : type.links) {
        const SavedValue value = cursor.next();
        for (const bool outgoing : {true, false}) {
          if ((outgoing ? link.source : link.target) != entity || found.size() == most) continue;
          found.push_back({index, outgoing ? link.target : link.source, outgoing, value.text()});
        }
      }
    }
    return found;
  }

  [[nodiscard]] std::optional<SavedValue> resource(
      std::uint32_t type, std::vector<std::byte>& /*scratch*/) const override {
    const SavedType& saved = image_.types[type];
    if (saved.resource.count == 0) return std::nullopt;
    return SavedCursor(image_, saved, saved.resource).next();
  }

 private:
  [[nodiscard]] const EntityCell* find_cell(std::uint32_t type, Entity entity) const {
    const std::span cells = cells_.cells(entity.index());
    const auto found = std::ranges::lower_bound(cells, type, {}, &EntityCell::type);
    return found != cells.end() && found->type == type && !found->target ? &*found : nullptr;
  }

  [[nodiscard]] const SavedFamily* find_family(Entity parent) const {
    const auto found =
        std::ranges::lower_bound(image_.families, parent.index(), {},
                                 [](const SavedFamily& family) { return family.parent.index(); });
    return found != image_.families.end() && found->parent == parent ? &*found : nullptr;
  }

  Image image_;
  EntityCells cells_;
  std::vector<std::uint32_t> tables_;  ///< By slot.
};

}  // namespace

std::shared_ptr<const Frame> frame_of(Image image) {
  return std::make_shared<const ImageFrame>(std::move(image));
}

}  // namespace weft::detail::inspector
