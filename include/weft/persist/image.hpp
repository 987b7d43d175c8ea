// The image: all that a save holds, as plain data that needs none of the game's code. It is for
// Weft's own tools. `to_bytes` and `load_bytes` do not go through one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "weft/persist/difference.hpp"
#include "weft/persist/options.hpp"
#include "weft/persist/saved_value.hpp"
#include "weft/world/world.hpp"

namespace weft::detail {

/// The version of the binary format that this Weft writes, and the newest that it reads.
inline constexpr std::uint32_t save_format = 1;

/// Values of one shape, end to end. Those of a tag take no bytes.
struct SavedValues {
  std::uint32_t count = 0;
  std::vector<std::byte> bytes = {};
};

/// Consecutive entity slots that have the same two numbers. Runs ascend and do not overlap, and
/// the slots outside them have zeros.
struct SlotRun {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  std::uint64_t value = 0;
  std::uint64_t added = 0;  ///< Only for change stamps, whose `value` is the last change.

  bool operator==(const SlotRun&) const noexcept = default;
};

struct SavedLink {
  Entity source;
  Entity target;

  bool operator==(const SavedLink&) const noexcept = default;
};

/// One type, in every role that it can have.
struct SavedType {
  std::string name;
  /// `none` if only the name is known: for a stateless system, or an unreflected type that has no
  /// values.
  std::uint32_t shape = none;

  /// As a sparse component, in its order. It is then in no table.
  std::vector<Entity> owners = {};
  SavedValues values = {};

  SavedValues resource = {};  ///< None or one.
  SavedValues input = {};     ///< Events for the next tick.
  SavedValues last_events = {};
  std::uint32_t own_input = 0;  ///< How much of `input` the last tick emitted.

  /// As a relation: the links, oldest first, and each end's entities in the order of a pass.
  std::vector<SavedLink> links = {};
  SavedValues link_values = {};
  std::vector<Entity> link_sources = {};
  std::vector<Entity> link_targets = {};

  bool tracked = false;              ///< Some system filters on its changes.
  std::vector<SlotRun> stamps = {};  ///< When each entity's value was changed and added.
  SystemRecord system = {};
  std::vector<SlotRun> seen = {};  ///< When a system with a budget last saw each entity.
};

struct SavedTable {
  std::vector<std::uint32_t> types = {};  ///< Places in `Image::types`, ascending.
  std::vector<Entity> entities = {};
  std::vector<SavedValues> columns = {};  ///< One for each type.
};

struct SavedFamily {
  Entity parent;
  std::vector<Entity> children = {};
};

struct Image {
  std::uint64_t tick = 0;
  std::uint64_t seed = 0;
  std::uint64_t clock = 1;  ///< No stamp is later.
  std::vector<SavedShape> shapes;
  std::vector<SavedType> types;    ///< Ordered by name.
  std::vector<SavedTable> tables;  ///< In the order of a pass, with the empty ones.
  /// The last id of each slot that has no entity, in the order of reuse. Slots whose generations
  /// are spent come last. With the tables' entities, these take each slot from 0 up once.
  std::vector<Entity> dead;
  /// The last generation of each slot in a timeline that `Ids::fresh` abandoned.
  std::vector<SlotRun> floors;
  std::vector<SavedFamily> families;  ///< Ordered by the parent's slot.
};

/// Whether the type's values take no bytes.
inline bool has_no_bytes(std::span<const SavedShape> shapes, std::uint32_t shape) noexcept {
  return shape == none ||
         (shapes[shape].kind == Type::Kind::structure && shapes[shape].fields.empty());
}

/// Reads `SavedValues` in order.
class SavedCursor {
 public:
  /// The type must have a shape, unless there are no values.
  SavedCursor(const Image& image, const SavedType& type, const SavedValues& values) noexcept
      : shapes_(image.shapes), shape_(type.shape), next_(values.bytes.data()) {}

  [[nodiscard]] SavedValue next() noexcept {
    if (has_no_bytes(shapes_, shape_)) return {shapes_.data(), shape_, tag_bytes};
    const SavedValue value(shapes_.data(), shape_, next_);
    next_ += value.bytes().size();
    return value;
  }

 private:
  std::span<const SavedShape> shapes_;
  std::uint32_t shape_;
  const std::byte* next_;
};

/// Measures the shapes, and fails unless every count, index, id and value is sound. The images that
/// functions here return have passed it, and those that they take must have.
void check(Image& image);

Image image_of(const Snapshot& snapshot);
/// Like `load_bytes`.
LoadReport load_image(World& world, const Image& image, const LoadOptions& options = {});

/// From and to a binary save.
Image read_image(std::span<const std::byte> bytes, const LoadOptions& options = {});
std::vector<std::byte> write_image(const Image& image, const SaveOptions& options = {});

/// What `hash` gives for the world that was saved.
std::uint64_t hash_image(const Image& image);

/// Calls `visit` with each difference, until it returns false: first those in entities, by id.
void for_each_difference(const Image& a, const Image& b,
                         const std::function<bool(const Difference&)>& visit);

/// What a binary file says of itself.
struct FileSummary {
  enum class Kind : std::uint8_t { save, delta, replay };

  Kind kind = Kind::save;
  std::uint32_t format = 0;
  bool compressed = false;
  std::uint64_t content_bytes = 0;  ///< Once decompressed.
};

/// Empty unless the bytes start like one of Weft's binary files. It reads no content.
std::optional<FileSummary> summarise(std::span<const std::byte> bytes);

/// Checks all of a save or a replay, and of a delta its checksums and its schema.
FileSummary verify(std::span<const std::byte> bytes, const LoadOptions& options = {});

/// A file of more than `max_bytes` is an `Error`.
std::vector<std::byte> read_file(const std::filesystem::path& path, std::uint64_t max_bytes);
/// Like `save`, it leaves either the old file or the new one.
void replace_file(const std::filesystem::path& path, std::span<const std::byte> bytes);

}  // namespace weft::detail
