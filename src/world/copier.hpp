// Copying entities into a world: a subtree of its own, or all of another world.
//
// A plan says what to copy, and holds no values. It is kept, so that a run of instances of one
// prefab is planned once.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>

#include "base/references.hpp"
#include "storage/relation.hpp"
#include "storage/slot_marks.hpp"
#include "world/bundles.hpp"

namespace weft::detail {

class Copier final : public Attachment {
 public:
  explicit Copier(Pool& pool);
  void dispose(Pool& pool) noexcept override { pool.unmake(this); }

  /// `overrides` has no lists.
  void plan_subtree(WorldCore& world, Entity top, Copy kind, const Bundle& overrides);
  void plan_merge(WorldCore& world, const State& source, bool by_slot);

  /// Makes every copy, or none, and gives them in the order of the plan. It tells no observer.
  std::span<const Entity> run(WorldCore& world, void* const* overrides);

  /// The original's place in the plan, plus one; 0 if it has none.
  [[nodiscard]] std::uint32_t find(Entity original) const noexcept {
    const std::uint32_t id = places_[original.index()];
    return id != 0 && items_[id - 1].original == original ? id : 0;
  }

 private:
  /// Where a type's values refer to entities.
  struct Fields {
    References references;
    Vector<std::uint32_t> offsets;  ///< If they are fixed, from when a value is first seen.
  };
  /// One for each type of a recipe's bundle, in which tags come last.
  struct Ingredient {
    const Store* from;     ///< Null for a tag, or an override.
    std::uint32_t given;   ///< Which override it is, or `none`.
    std::uint32_t column;  ///< In the destination.
    Fields* fields;        ///< Null if there is nothing to remap.
  };
  struct Recipe {
    Edge* edge;
    std::uint32_t first_ingredient;
    std::uint32_t stored;  ///< How many are not tags.
    std::size_t room;      ///< To stage all its values.
  };
  struct Item {
    Entity original;
    std::uint32_t recipe;
    Node node;  ///< Its ids are places in the plan, plus one.
  };
  struct PlannedLink {
    Relation from;
    Relation to;
    std::uint32_t id;
    Fields* fields;
  };
  /// What a kept plan is for.
  struct Key {
    Entity top;
    Copy kind;
    const Bundle* overrides;
    std::uint64_t arrangement;

    bool operator==(const Key&) const noexcept = default;
  };

  void begin_plan(const State& source, bool merging);
  void add_item(Entity original);
  void finish_plan(WorldCore& world, Copy kind, const Bundle& overrides);
  std::uint32_t recipe_for(WorldCore& world, Entity original, Copy kind, const Bundle& overrides);
  void plan_links(WorldCore& world, const Store& outgoing);
  Fields* fields_of(const TypeRecord& type);

  void remap(const TypeRecord& type, Fields& fields, void* value) const;
  void clear_stage(std::size_t room);
  void* stage(const TypeRecord& type, const void* stored, bool is_component);
  void copy_plain(WorldCore& world, const Item& item, Entity copy, void* const* overrides) const;
  void copy_staged(WorldCore& world, const Item& item, void* const* overrides);
  void copy_link(WorldCore& world, const PlannedLink& link);
  void copy_nodes(State& state);

  Key key_{};
  const State* source_ = nullptr;
  bool merging_ = false;
  std::uint32_t parented_ = 0;
  SlotMarks places_;
  Vector<Item> items_;
  Vector<Recipe> recipes_;
  Vector<Ingredient> ingredients_;
  Vector<PlannedLink> links_;
  Vector<Entity> copies_;
  Vector<std::uint32_t> ids_;  ///< 0, and then the ids of the copies' slots.

  Vector<const Store*> sets_;  ///< The source's sparse sets that are copied from.
  Vector<const TypeInfo*> types_;
  Vector<void*> values_;
  Vector<std::byte> stage_;
  std::size_t staged_ = 0;
  std::pmr::unordered_map<const Bundle*, std::uint32_t> recipe_by_bundle_;
  std::pmr::unordered_map<const TypeRecord*, Fields> fields_;
};

}  // namespace weft::detail
