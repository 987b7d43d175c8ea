// To add a row, write a `Trial` for each side under sides/ and list it here.

#include "rows.hpp"

#include <cstddef>
#include <string>
#include <utility>

#include "external/external.hpp"
#include "inspector_rows.hpp"
#include "mod_rows.hpp"
#include "net_rows.hpp"
#include "row_parts.hpp"
#include "save_rows.hpp"
#include "scale_rows.hpp"
#include "sides/arrays_side.hpp"
#include "sides/entt_side.hpp"
#include "sides/memory_warmth.hpp"
#include "sides/weft_side.hpp"
#include "transaction_rows.hpp"
#include "tree_rows.hpp"
#include "workload.hpp"

namespace bench {
namespace {

using entt_side::Iteration;
using weft_side::Plan;

Row move_row(std::string name, std::size_t count, int steps) {
  return {.name = std::move(name),
          .unit = nanoseconds_each(count),
          .steps = steps,
          .sides = {side(weft_library, "schedule", weft_side::move, count),
                    side(entt_library, "view", entt_side::move, count, Iteration::views),
                    side(entt_library, "group", entt_side::move, count, Iteration::owning_groups),
                    side(arrays_library, "loop", arrays_side::move, count, std::size_t{1})},
          .targets = {Target::cost(1.1, arrays_library)}};
}

Row fragmented_move_row() {
  constexpr std::size_t count = 100 * fragment_count;
  return {.name = "move/1024-tables",
          .unit = nanoseconds_each(count),
          .steps = 100,
          .sides = {side(weft_library, "schedule", weft_side::move_fragmented, count),
                    side(entt_library, "view", entt_side::move_fragmented, count, Iteration::views),
                    side(entt_library, "group", entt_side::move_fragmented, count,
                         Iteration::owning_groups),
                    side(arrays_library, "loops", arrays_side::move, count, fragment_count)},
          .targets = {Target::speedup(1.9, entt_library)}};
}

Row frame_row(std::string name, std::size_t count, Plan plan, int steps,
              std::vector<Target> targets) {
  return {.name = std::move(name),
          .unit = nanoseconds_each(count),
          .steps = steps,
          .sides = {side(weft_library, "schedule", weft_side::frame, count, plan),
                    side(entt_library, "views", entt_side::frame, count, Iteration::views),
                    side(entt_library, "groups", entt_side::frame, count, Iteration::owning_groups),
                    side(arrays_library, "loops", arrays_side::frame, count)},
          .targets = std::move(targets)};
}

void add_pass_rows(std::vector<Row>& rows) {
  rows.push_back(move_row("move/1m", million, 15));
  rows.push_back(move_row("move/16k", 16'384, 800));
  rows.push_back(fragmented_move_row());

  const Target small_frame = Target::speedup(1.5, entt_library);
  rows.push_back(frame_row("frame/64", 64, Plan::standard, 40'000, {small_frame}));
  rows.push_back(frame_row("frame/64-pool", 64, Plan::with_pool, 40'000, {small_frame}));

  Row frame = frame_row("frame/1m", million, Plan::standard, 6,
                        {Target::speedup(1.2, arrays_library), Target::speedup(4, entt_library)});
  // These two show what each optimisation gains, and count towards no target.
  frame.sides.push_back(side("Weft detuned", "unfused", weft_side::frame, million, Plan::unfused));
  frame.sides.push_back(
      side("Weft detuned", "no AVX2", weft_side::frame, million, Plan::narrow_vectors));
  rows.push_back(std::move(frame));

  Row lanes = frame_row("frame/1m-lanes", million, Plan::standard, 6,
                        {Target::speedup(1.7, arrays_library)});
  lanes.sides[0] = side(weft_library, "lanes", weft_side::frame_in_lanes, million);
  rows.push_back(std::move(lanes));

  rows.push_back(frame_row("frame/10m", 10 * million, Plan::standard, 1,
                           {Target::speedup(1.4, arrays_library)}));
}

void add_spawn_rows(std::vector<Row>& rows, const std::string& name, const Side& weft,
                    const Side& entt, double speedup) {
  const auto add = [&](std::string full_name, TrialPointer (*wrap)(TrialPointer), Target target) {
    const auto wrapped = [=](const Side& plain) {
      return Side{plain.library, plain.form, [=] { return wrap(plain.make()); }};
    };
    rows.push_back({.name = std::move(full_name),
                    .unit = nanoseconds_each(million),
                    .method = Method::staged,
                    .steps = 2,
                    .sides = {wrapped(weft), wrapped(entt)},
                    .targets = {std::move(target)}});
  };
  add(name, on_warm_memory, Target::speedup(speedup, entt_library));
  add(name + "-cold", on_cold_memory, Target::ratio(entt_library));
}

void add_entity_rows(std::vector<Row>& rows) {
  add_spawn_rows(rows, "spawn/single",
                 side(weft_library, "spawn", weft_side::spawn_singly, million),
                 side(entt_library, "emplace", entt_side::spawn_singly, million), 2.5);
  add_spawn_rows(rows, "spawn/many",
                 side(weft_library, "spawn_many", weft_side::spawn_in_bulk, million),
                 side(entt_library, "insert", entt_side::spawn_in_bulk, million), 10);
  rows.push_back({.name = "destroy/random",
                  .unit = nanoseconds_each(million - survivor_count),
                  .method = Method::staged,
                  .repetitions = 9,
                  .sides = {side(weft_library, "destroy", weft_side::destroy, million),
                            side(entt_library, "destroy", entt_side::destroy, million)},
                  .targets = {Target::speedup(2.5, entt_library)}});

  const Side entt_read = side(entt_library, "storage get", entt_side::read_singly, million);
  rows.push_back(
      {.name = "read/single",
       .unit = nanoseconds_each(million),
       .steps = 4,
       .sides = {side(weft_library, "lookup", weft_side::read_singly, million), entt_read},
       .targets = {Target::cost(1.5, entt_library)}});
  rows.push_back(
      {.name = "read/batch",
       .unit = nanoseconds_each(million),
       .steps = 4,
       .sides = {side(weft_library, "find_many", weft_side::read_in_batches, million), entt_read},
       .targets = {Target::speedup(1, entt_library)}});

  const Side entt_toggle = side(entt_library, "storage", entt_side::add_and_remove, million);
  rows.push_back(
      {.name = "add-remove/table",
       .unit = nanoseconds_each(million),
       .sides = {side(weft_library, "table", weft_side::add_and_remove, million), entt_toggle},
       .targets = {Target::cost(2.5, entt_library)}});
  rows.push_back({.name = "add-remove/sparse",
                  .unit = nanoseconds_each(million),
                  .sides = {side(weft_library, "sparse", weft_side::add_and_remove_sparse, million),
                            entt_toggle},
                  .targets = {Target::speedup(1.2, entt_library)}});
}

void add_snapshot_rows(std::vector<Row>& rows) {
  rows.push_back({.name = "snapshot/take",
                  .unit = microseconds,
                  .method = Method::staged,
                  .steps = 8,
                  .sides = {side(weft_library, "snapshot", weft_side::snapshot, million),
                            side(entt_library, "snapshot", entt_side::snapshot, million)},
                  .targets = {Target::speedup(500, entt_library)}});
  rows.push_back({.name = "snapshot/restore",
                  .unit = microseconds,
                  .method = Method::staged,
                  .steps = 4,
                  .sides = {side(weft_library, "restore", weft_side::restore, million),
                            side(entt_library, "snapshot_loader", entt_side::restore, million)},
                  .targets = {Target::speedup(500, entt_library)}});
  constexpr const char* move_alone = "move alone";
  rows.push_back({.name = "snapshot/history",
                  .unit = nanoseconds_each(million),
                  .steps = 16,
                  .sides = {side(weft_library, "last 8", weft_side::move_with_history, million),
                            side(entt_library, "last 8", entt_side::move_with_history, million),
                            side(move_alone, "Weft", weft_side::move, million)},
                  .targets = {Target::cost(3, move_alone)}});
}

void add_system_rows(std::vector<Row>& rows) {
  constexpr std::size_t small_flock = 100'000;
  constexpr const char* one_thread = "one thread";
  rows.push_back(
      {.name = "flock/threads",
       .unit = nanoseconds_each(small_flock * weft_side::flock_ticks),
       .method = Method::staged,
       .repetitions = 7,
       .sides = {side(weft_library, "two threads", weft_side::flock, small_flock, std::size_t{2}),
                 side(one_thread, "Weft", weft_side::flock, small_flock, std::size_t{1})},
       .targets = {Target::speedup(1.7, one_thread)}});

  constexpr const char* at_100k = "100,000";
  rows.push_back({.name = "flock/1m",
                  .unit = {"ns/entity", 1e9},
                  .method = Method::gauged,
                  .repetitions = 3,
                  .sides = {side(weft_library, "1M", weft_side::flock_by_entity, million),
                            side(at_100k, "Weft", weft_side::flock_by_entity, small_flock)},
                  .targets = {Target::cost(1.25, at_100k)}});

  constexpr const char* direct = "direct writes";
  rows.push_back({.name = "effects/100k",
                  .unit = {"ns/effect", 1e9 / small_flock},
                  .steps = 20,
                  .sides = {side(weft_library, "Effects", weft_side::send_effects, small_flock),
                            side(direct, "Weft get", weft_side::write_directly, small_flock)},
                  .targets = {Target::rate(direct)}});
}

void add_external_rows(std::vector<Row>& rows) {
  rows.push_back(
      {.name = "memory/entity",
       .unit = {"bytes", 1.0 / million},
       .method = Method::gauged,
       .repetitions = 3,
       .sides = {side(weft_library, "resident", external::resident_bytes, "weft", million),
                 side(entt_library, "resident", external::resident_bytes, "entt", million)},
       .targets = {Target::limit(46)}});
  constexpr std::size_t worlds = 1000;
  rows.push_back(
      {.name = "memory/empty-world",
       .unit = {"KiB", 1.0 / 1024 / worlds},
       .method = Method::gauged,
       .repetitions = 3,
       .sides = {side(weft_library, "mapped", external::mapped_bytes_of_empty, "weft", worlds),
                 side(entt_library, "mapped", external::mapped_bytes_of_empty, "entt", worlds)},
       .targets = {Target::limit(16)}});

  using external::Program;
  rows.push_back(
      {.name = "compile/ten-lines",
       .unit = {"s", 1},
       .method = Method::staged,
       .repetitions = 3,
       .sides = {side(weft_library, "weft.hpp", external::compile, Program::weft),
                 side(entt_library, "registry.hpp", external::compile,
                      Program::entt_registry_header),
                 side(entt_library, "entt.hpp", external::compile, Program::entt_whole_header)},
       .targets = {Target::speedup(2.5, entt_library)}});
}

}  // namespace

std::vector<Row> all_rows() {
  std::vector<Row> rows;
  add_pass_rows(rows);
  add_entity_rows(rows);
  add_tree_rows(rows);
  add_snapshot_rows(rows);
  add_save_rows(rows);
  add_transaction_rows(rows);
  add_system_rows(rows);
  add_scale_rows(rows);
  add_inspector_rows(rows);
  add_mod_rows(rows);
  add_net_rows(rows);
  add_external_rows(rows);
  return rows;
}

}  // namespace bench
