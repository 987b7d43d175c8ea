// Binary saves, hashes and deltas. What takes a snapshot may run on any thread while its world
// goes on, and fails if the snapshot holds a value of an unreflected type.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <utility>
#include <vector>

#include "weft/persist/options.hpp"
#include "weft/world/world.hpp"

namespace weft {

/// Of everything that decides the future, and the same on every platform. All NaNs are alike.
[[nodiscard]] std::uint64_t hash(const Snapshot& snapshot);

/// Whenever it stops, and why, the path holds either the whole old file or the whole new one.
void save(const Snapshot& snapshot, const std::filesystem::path& path,
          const SaveOptions& options = {});

/// Like `restore`, it replaces all that is versioned. If it fails, nothing has changed.
LoadReport load(World& world, const std::filesystem::path& path, const LoadOptions& options = {});

/// The same in memory, where the default is not to compress.
[[nodiscard]] std::vector<std::byte> to_bytes(const Snapshot& snapshot,
                                              const SaveOptions& options = {});
LoadReport load_bytes(World& world, std::span<const std::byte> bytes,
                      const LoadOptions& options = {});

/// What turns a world that is like `a` into one like `b`. It skips the pages that the two share.
[[nodiscard]] std::vector<std::byte> delta(const Snapshot& a, const Snapshot& b,
                                           const SaveOptions& options = {});

/// Acts like a load of `b`. It refuses a world whose tick, tables or replaced values are not those
/// of `a`, but does not read what the delta leaves alone.
void apply(World& world, std::span<const std::byte> delta, const LoadOptions& options = {});

/// So that an unqualified call with a vector does not choose `std::apply`.
template <std::convertible_to<std::span<const std::byte>> Bytes>
void apply(World& world, Bytes&& delta) {
  weft::apply(world, std::span<const std::byte>(std::forward<Bytes>(delta)), {});
}

}  // namespace weft
