// The replies that only read. Each writes the members of one JSON object. See
// docs/inspector-api.md.
#pragma once

#include "inspector/request.hpp"
#include "inspector/snapshot_frame.hpp"
#include "persist/json_writer.hpp"

namespace weft::detail::inspector {

void write_entities(JsonWriter& json, const Frame& frame, const Request& request);
void write_entity(JsonWriter& json, const Frame& frame, const Request& request);
void write_resources(JsonWriter& json, const Frame& frame, const Request& request);
void write_layout(JsonWriter& json, const Frame& frame, const Request& request);
void write_plot(JsonWriter& json, const Frame& frame, const Request& request);

void write_changes(JsonWriter& json, const SnapshotFrame& before, const SnapshotFrame& after,
                   const Request& request);

}  // namespace weft::detail::inspector
