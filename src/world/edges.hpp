// What a bundle does to the entities of one table, worked out once.
#pragma once

#include <cstdint>

#include "storage/state.hpp"
#include "weft/world/commands.hpp"

namespace weft::detail {

struct WorldCore;

struct Edge {
  /// One for each type of the bundle.
  struct Part {
    Store* store;
    std::uint32_t column;  ///< In the destination; `none` if it has no column there.
    bool present;          ///< The source table has it.
  };

  explicit Edge(Pool& pool) : parts(&pool), destinations(&pool), targets(&pool) {}

  const Bundle* bundle = nullptr;  ///< Followed only while its caller is running.
  std::uint32_t hash = 0;
  Operation operation = Operation::spawn;
  bool moves = false;
  bool plain = false;       ///< It moves a row between plain tables, and does nothing else.
  bool observed = false;    ///< A hook, a feed or a transaction must hear of it.
  OpenTable* to = nullptr;  ///< Null until it has been used.
  Edge* next_in_bucket = nullptr;
  const Layout* layout = nullptr;
  Vector<Part> parts;
  /// For each source column, the one that it moves to; `none` if it is removed or replaced.
  Vector<std::uint32_t> destinations;
  /// Once `to` is known: the same as addresses, and then the parts' columns.
  Vector<const OpenColumn*> targets;
};

/// A plain edge that nothing observes. A run of moves along one needs no search, and the processor
/// can go ahead with each before it has read the entity's slot.
struct Shortcut {
  const Bundle* bundle = nullptr;
  std::uint32_t hash = 0;
  OpenTable* from = nullptr;
  OpenTable* to = nullptr;
  const OpenColumn* const* targets = nullptr;
};

class Edges {
 public:
  explicit Edges(Pool& pool) : pool_(pool), buckets_(&pool) {}
  Edges(const Edges&) = delete;
  Edges& operator=(const Edges&) = delete;
  ~Edges() { clear(); }

  /// `from` is a table index, or `none` for a spawn. Null unless the edge has been worked out.
  [[nodiscard]] WEFT_INLINE Edge* known(Operation operation, const Bundle& bundle,
                                        std::uint32_t from) const noexcept {
    if (count_ == 0) return nullptr;
    const std::uint32_t wanted = hash(operation, bundle, from);
    Edge* edge = buckets_[wanted & mask_];
    // For one bundle, the hash tells apart every table and operation.
    while (edge != nullptr && (edge->bundle != &bundle || edge->hash != wanted))
      edge = edge->next_in_bucket;
    return edge;
  }

  WEFT_INLINE Edge& find(WorldCore& world, Operation operation, const Bundle& bundle,
                         std::uint32_t from) {
    Edge* edge = known(operation, bundle, from);
    return edge != nullptr ? *edge : make(world, operation, bundle, from);
  }

  /// For an `add` or a `remove`. Null unless the edge is known, plain and not observed.
  [[nodiscard]] WEFT_INLINE const Shortcut* shortcut(Operation operation, const Bundle& bundle,
                                                     OpenTable& from) noexcept {
    Shortcut& last = operation == Operation::add ? last_add_ : last_remove_;
    if (last.bundle != &bundle || last.hash != hash(operation, bundle, from.index)) [[unlikely]] {
      const Edge* edge = known(operation, bundle, from.index);
      if (edge == nullptr || !edge->plain || edge->observed) return nullptr;
      last = {&bundle, edge->hash, &from, edge->to, edge->targets.data()};
    }
    return &last;
  }

  /// Sets `observed` anew in every edge.
  void note_observers(const WorldCore& world) noexcept;
  void clear() noexcept;

 private:
  static std::uint32_t hash(Operation operation, const Bundle& bundle,
                            std::uint32_t from) noexcept {
    return bundle.hash + from * 5 + static_cast<std::uint32_t>(operation);
  }

  Edge& make(WorldCore& world, Operation operation, const Bundle& bundle, std::uint32_t from);
  void grow();

  Pool& pool_;
  Vector<Edge*> buckets_;
  std::uint32_t mask_ = 0;
  std::uint32_t count_ = 0;
  Shortcut last_add_;
  Shortcut last_remove_;
};

}  // namespace weft::detail
