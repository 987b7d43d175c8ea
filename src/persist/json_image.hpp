// A whole saved world as JSON, with or without the game's code.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "persist/json_writer.hpp"
#include "weft/persist/image.hpp"

namespace weft::detail {

/// The version of the JSON form that this Weft writes, and the newest that it reads.
inline constexpr std::uint32_t json_format = 1;

/// An entity of an image, with all its components.
struct EntityRecord {
  struct Component {
    std::uint32_t type;  ///< Its place in `Image::types`.
    SavedValue value;
  };

  Entity entity;
  std::vector<Component> components;  ///< Ordered by name.
  std::span<const Entity> children;
};

/// In the order of a pass, until `visit` returns false.
void for_each_record(const Image& image, const std::function<bool(const EntityRecord&)>& visit);
void write_record(JsonWriter& json, const Image& image, const EntityRecord& record);

/// `progress` is told now and then how many entities have been written, and of how many.
void write_json_image(JsonWriter& json, const Image& image,
                      const std::function<void(std::uint64_t, std::uint64_t)>& progress = {});

/// With a `loader`, a value's missing fields take the defaults of its types, and unknown ones are
/// added to `report`.
Image read_json_image(std::string_view text, const LoadOptions& options,
                      const State* loader = nullptr, LoadReport* report = nullptr);

}  // namespace weft::detail
