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

  explicit Edge(Pool& pool) : parts(&pool), destinations(&pool) {}

  const Bundle* bundle = nullptr;  ///< Followed only while its caller is running.
  std::uint32_t hash = 0;
  std::uint32_t from = none;  ///< A table index; `none` for a spawn.
  Operation operation = Operation::spawn;
  bool moves = false;
  bool plain = false;       ///< It moves a row between plain tables, and does nothing else.
  OpenTable* to = nullptr;  ///< Null until it has been used.
  Edge* next_in_bucket = nullptr;
  const Layout* layout = nullptr;
  Vector<Part> parts;
  /// For each source column, the one that it moves to; `none` if it is removed or replaced.
  Vector<std::uint32_t> destinations;
};

class Edges {
 public:
  explicit Edges(Pool& pool) : pool_(pool), buckets_(&pool) {}
  Edges(const Edges&) = delete;
  Edges& operator=(const Edges&) = delete;
  ~Edges() { clear(); }

  WEFT_INLINE Edge& find(WorldCore& world, Operation operation, const Bundle& bundle,
                         std::uint32_t from) {
    if (!buckets_.empty()) [[likely]] {
      for (Edge* edge = buckets_[hash(operation, bundle, from) & mask_]; edge != nullptr;
           edge = edge->next_in_bucket) {
        if (edge->bundle == &bundle && edge->from == from && edge->operation == operation) {
          return *edge;
        }
      }
    }
    return make(world, operation, bundle, from);
  }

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
};

}  // namespace weft::detail
