// The links of one relation.
#pragma once

#include <cstdint>
#include <span>

#include "storage/annex.hpp"
#include "storage/sparse.hpp"

namespace weft::detail {

inline constexpr End both_ends[] = {source_end, target_end};

/// For an entity that is alive. `heads` may be null.
inline LinkHead find_head(const Store* heads, Entity entity) noexcept {
  const std::uint32_t position = heads == nullptr ? 0 : sparse_position(*heads, entity.index());
  if (position == 0) return {};
  return *reinterpret_cast<const LinkHead*>(dense_value(*heads, heads->values, position - 1));
}

class Relation {
 public:
  /// `outgoing` must have an annex.
  Relation(const State& state, const Store& outgoing) noexcept
      : heads_{state.stores[outgoing.type->id], state.stores[annex_of(&outgoing)->incoming->id]} {}

  /// Whether it is the store of a relation's sources, and there are any.
  static bool has_links(const Store* store) noexcept {
    return store != nullptr && store->type->info.duty == duty_outgoing && store->count != 0;
  }

  [[nodiscard]] const Annex& annex() const noexcept { return *annex_of(heads_[source_end]); }
  [[nodiscard]] const TypeRecord& data() const noexcept { return *annex().data; }
  [[nodiscard]] std::uint32_t size() const noexcept { return annex().buckets.used; }
  [[nodiscard]] const Store& heads(End end) const noexcept { return *heads_[end]; }
  [[nodiscard]] LinkRecord& record(std::uint32_t id) const noexcept {
    return LinkRecords::at(annex().records, id);
  }
  [[nodiscard]] std::byte* value(std::uint32_t id) const noexcept {
    return data().info.tag ? tag_bytes : link_value(annex(), id, data().element.size);
  }

  /// Calls `visit(id)` for each link that has the entity at this end, oldest first.
  template <class Visit>
  void for_each(End end, Entity entity, const Visit& visit) const {
    for_each_in_ring(
        find_head(heads_[end], entity).first,
        [&](std::uint32_t id) { return record(id).rings[end]; }, visit);
  }

  /// Makes the link, or replaces its data. It changes nothing visible if it fails.
  void link(State& state, Entity source, Entity target, void* given) const;

  /// After this, these links can be removed in any order. There may be repeats.
  void prepare_unlink(const State& state, std::span<const std::uint32_t> ids) const;
  /// The last link takes its id.
  void unlink(State& state, std::uint32_t id) const noexcept;

 private:
  [[nodiscard]] Annex& owned() const noexcept { return *heads_[source_end]->annex.as<Annex>(); }
  [[nodiscard]] LinkHead& head(End end, Entity entity) const noexcept;
  [[nodiscard]] std::uint32_t value_page(std::uint32_t id) const noexcept;
  void own_head(const Family& family, End end, Entity entity) const;
  void own_link(const Family& family, std::uint32_t id) const;
  void prepare_link(const Family& family, const LinkRecord& fresh) const;

  Store* heads_[2];
};

}  // namespace weft::detail
