#pragma once

#include "inspector/frame.hpp"
#include "persist/encoder.hpp"

namespace weft::detail::inspector {

class SnapshotFrame final : public Frame {
 public:
  explicit SnapshotFrame(Snapshot snapshot);

  [[nodiscard]] Entity entity(std::uint32_t slot) const override;
  [[nodiscard]] std::uint32_t table_of(Entity entity) const override;
  [[nodiscard]] bool has(std::uint32_t type, Entity entity) const override;
  [[nodiscard]] std::optional<SavedValue> component(std::uint32_t type, Entity entity,
                                                    std::vector<std::byte>& scratch) const override;
  [[nodiscard]] Entity parent(Entity entity) const override { return snapshot_.parent(entity); }
  [[nodiscard]] bool has_children(Entity entity) const override {
    return static_cast<bool>(snapshot_.first_child(entity));
  }
  [[nodiscard]] std::vector<Entity> children(Entity entity) const override {
    return snapshot_.children(entity);
  }
  [[nodiscard]] std::vector<FrameLink> links(Entity entity, std::size_t most) const override;
  [[nodiscard]] std::optional<SavedValue> resource(std::uint32_t type,
                                                   std::vector<std::byte>& scratch) const override;

  [[nodiscard]] const State& state() const noexcept { return state_of(snapshot_); }
  [[nodiscard]] const Store& store(std::uint32_t type) const noexcept { return *stores_[type]; }

 private:
  void list_types();
  void list_tables();
  [[nodiscard]] SavedValue saved(std::uint32_t type, const std::byte* stored, bool is_component,
                                 std::vector<std::byte>& scratch) const;

  Snapshot snapshot_;
  std::vector<const Store*> stores_;  ///< By type, like the next two.
  std::vector<std::optional<Encoder>> row_encoders_;
  std::vector<std::optional<Encoder>> encoders_;
  std::vector<const Store*> relations_;  ///< Their sources.
};

}  // namespace weft::detail::inspector
