// What a transaction has done to unversioned values, which no snapshot can bring back.
#pragma once

#include <cstddef>

#include "storage/state.hpp"

namespace weft::detail {

class Graveyard {
 public:
  explicit Graveyard(Pool& pool) : entries_(&pool) {}

  /// Makes room for this many of the three calls below, which cannot fail.
  void reserve(std::size_t count) { make_room(entries_, count); }
  void note_added(Store& store, Entity entity) noexcept;
  /// Takes the value, and leaves an empty box in its place.
  void bury(Store& store, Entity entity) noexcept;
  /// Takes the resource, or notes that there is none.
  void bury_resource(Store& store) noexcept;

  /// A component that `undo` will change, and whether it will then be there.
  struct Reversal {
    Entity entity;
    const Store* store;
    bool present;
    std::size_t order;
  };
  /// Ordered by entity.
  [[nodiscard]] Vector<Reversal> reversals() const;

  [[nodiscard]] bool empty() const noexcept { return entries_.empty(); }
  /// Destroys what was buried.
  void commit() noexcept;
  /// Destroys what was added, and puts back what was buried.
  void undo() noexcept;

 private:
  enum class Kind : std::uint8_t { added, buried };

  struct Entry {
    Store* store;
    Entity entity;  ///< Null for a resource.
    Kind kind;
    List resource = {};
    void* box[sizeof(Box<int>) / sizeof(void*)] = {};  ///< Any box is two pointers, safe to copy.
  };

  Vector<Entry> entries_;
};

}  // namespace weft::detail
