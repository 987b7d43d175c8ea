// Shapes as JSON, and values by their shapes.
#pragma once

#include <span>
#include <vector>

#include "persist/json_document.hpp"
#include "persist/json_writer.hpp"
#include "weft/persist/saved_value.hpp"

namespace weft::detail {

void write_json_shapes(JsonWriter& json, std::span<const SavedShape> shapes);
/// They come measured.
std::vector<SavedShape> read_json_shapes(JsonValue json);

void write_saved_value(JsonWriter& json, std::span<const SavedShape> shapes,
                       const SavedValue& value);

}  // namespace weft::detail
