// Bundles whose types are chosen at run time.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>

#include "world/core.hpp"

namespace weft::detail {

/// One bundle for each list of types, since edges know a bundle by its address.
class Bundles final : public Attachment {
 public:
  explicit Bundles(Pool& pool) : entries_(&pool) {}
  void dispose(Pool& pool) noexcept override { pool.unmake(this); }

  /// The types are those of the world's own records. It lasts until `compact`.
  const Bundle& of(std::span<const TypeInfo* const> types);

 private:
  struct Entry {
    Vector<const TypeInfo*> types;
    Bundle bundle;
  };

  std::pmr::unordered_multimap<std::uint32_t, Entry> entries_;
};

/// A call's arguments, with each `ComponentList` replaced by its values.
struct Arguments {
  Arguments(WorldCore& world, const Bundle& bundle, void* const* given);

  Vector<const TypeInfo*> types;  ///< Distinct, and of the world's own records.
  Vector<void*> values;
};

inline const Bundle& bundle_with(WorldCore& world, std::span<const TypeInfo* const> types) {
  return attached<Bundles>(world, world.bundles).of(types);
}

}  // namespace weft::detail
