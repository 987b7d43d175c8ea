#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace weft {

struct SaveOptions {
  /// A zstd level, up to 19. 0 stores the bytes as they are. Unset, it is 1 for a file and 0 in
  /// memory.
  std::optional<int> compression = {};
  /// Called now and then with how many bytes have been written, and about how many there will be.
  /// If it throws, the save is abandoned.
  std::function<void(std::uint64_t done, std::uint64_t total)> progress = {};
};

struct LoadOptions {
  /// Leaves out the types that the world does not know, which are otherwise an `Error`.
  bool drop_unknown_types = false;
  /// The most that the input, once decompressed, and what is made of it may each take.
  std::uint64_t max_bytes = std::uint64_t{2} << 30;
  /// Called now and then with how many bytes of the input have been read. If it throws, the load
  /// is abandoned.
  std::function<void(std::uint64_t done, std::uint64_t total)> progress = {};
};

/// What a load left out.
struct LoadReport {
  /// Fields that their types no longer have or that were left to a migration, as `Type.field`, and
  /// dropped types, by name. Sorted.
  std::vector<std::string> unknown;
};

}  // namespace weft
