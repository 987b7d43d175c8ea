#include "scale_rows.hpp"

#include <string>
#include <utility>

#include "external/external.hpp"
#include "row_parts.hpp"
#include "sides/arrays_side.hpp"
#include "sides/entt_side.hpp"
#include "sides/memory_warmth.hpp"
#include "sides/scale.hpp"
#include "sides/weft_side.hpp"

namespace bench {
namespace {

constexpr std::size_t small = 100'000;

void add_build_rows(std::vector<Row>& rows, int level) {
  const auto add = [&](const std::string& workload, std::initializer_list<const char*> rivals) {
    const auto built = [&](const char* library, const char* form) {
      return side(library, form, external::in_user_build, level, workload + '/' + form, small);
    };
    Row row{.name = std::string("O").append(std::to_string(level)) + '/' + workload,
            .unit = nanoseconds_each(small),
            .method = Method::gauged,
            .repetitions = level == 0 ? 3 : 9,
            .sides = {built(weft_library, "weft")},
            .targets = {Target::ratio(entt_library)}};
    for (const char* form : rivals) row.sides.push_back(built(entt_library, form));
    rows.push_back(std::move(row));
  };
  add("frame", {"views", "groups"});
  add("spawn", {"entt"});
  add("read", {"entt"});
}

void add_size_rows(std::vector<Row>& rows, const std::string& size, std::size_t count, int steps) {
  rows.push_back(
      {.name = "size/frame-" + size,
       .unit = nanoseconds_each(count),
       .steps = steps,
       .sides = {side(weft_library, "schedule", weft_side::frame, count, weft_side::Plan::standard),
                 side(arrays_library, "loops", arrays_side::frame, count)},
       .targets = {Target::ratio(arrays_library)}});
  rows.push_back({.name = "size/spawn-" + size,
                  .unit = nanoseconds_each(count),
                  .method = Method::staged,
                  .repetitions = 5,
                  .sides = {side(weft_library, "cold",
                                 [=] { return on_cold_memory(weft_side::spawn_singly(count)); })},
                  .targets = {}});
  rows.push_back(
      {.name = "size/memory-" + size,
       .unit = {"bytes", 1.0 / static_cast<double>(count)},
       .method = Method::gauged,
       .repetitions = 1,
       .sides = {side(weft_library, "resident", external::resident_bytes, "weft", count)},
       .targets = {}});
}

void add_crowd_row(std::vector<Row>& rows, const char* name, bool churning) {
  rows.push_back({.name = name,
                  .unit = {"ms", 1e3},
                  .steps = 2,
                  .repetitions = 7,
                  .sides = {side(weft_library, "schedule", scale::crowd_with_weft, churning),
                            side(entt_library, "lists", scale::crowd_with_entt, churning)},
                  .targets = {Target::ratio(entt_library)}});
}

}  // namespace

void add_scale_rows(std::vector<Row>& rows) {
  add_build_rows(rows, 2);
  add_build_rows(rows, 0);
  add_size_rows(rows, "100k", small, 60);
  add_size_rows(rows, "20m", 20 * million, 1);
  add_crowd_row(rows, "systems/500", false);
  add_crowd_row(rows, "systems/500-spawning", true);
  rows.push_back({.name = "growth/worst-tick",
                  .unit = {"ms", 1e3},
                  .method = Method::gauged,
                  .repetitions = 5,
                  .sides = {side(weft_library, "schedule", scale::grow_with_weft),
                            side(entt_library, "group", scale::grow_with_entt)},
                  .targets = {Target::ratio(entt_library)}});
}

}  // namespace bench
