#include "transaction_rows.hpp"

#include <cstddef>

#include "row_parts.hpp"
#include "sides/transactions.hpp"
#include "sides/weft_side.hpp"

namespace bench {
namespace {

using transactions::hot_count;
using transactions::Workload;

constexpr const char* baseline_library = "baseline";

Side weft(const char* form, Workload workload, std::size_t count) {
  return side(weft_library, form, transactions::with_weft, workload, count);
}

/// Weft in other conditions, as the rival of a target.
Side control(const char* conditions, Workload workload, std::size_t count) {
  return side(conditions, weft_library, transactions::with_weft, workload, count);
}

Side baseline(const char* form, Workload workload, std::size_t count) {
  return side(baseline_library, form, transactions::with_baseline, workload, count);
}

void add_pass_rows(std::vector<Row>& rows) {
  constexpr const char* move_alone = "move alone";
  rows.push_back({.name = "tx/move",
                  .unit = nanoseconds_each(million),
                  .steps = 16,
                  .sides = {weft("each", Workload::move, million),
                            side(move_alone, weft_library, weft_side::move, million),
                            baseline("loop", Workload::move, million)},
                  .targets = {Target::cost(3, move_alone), Target::ratio(baseline_library)}});

  constexpr const char* no_reader = "no reader";
  rows.push_back({.name = "tx/move-beside-reader",
                  .unit = {"ms/commit", 1e3},
                  .steps = 100,
                  .repetitions = 7,
                  .sides = {weft("each", Workload::move_beside_reader, million),
                            control(no_reader, Workload::move, million),
                            baseline("loop", Workload::move_beside_reader, million)},
                  .targets = {Target::speedup(0.8, no_reader), Target::ratio(baseline_library)}});
}

Row size_row(const char* name, Workload workload, Unit unit, int steps, double limit) {
  constexpr std::size_t small = 100'000;
  constexpr const char* at_100k = "100,000";
  return {
      .name = name,
      .unit = unit,
      .steps = steps,
      .repetitions = 7,
      .sides = {weft("10M", workload, 10 * million), control(at_100k, workload, small),
                baseline("10M", workload, 10 * million),
                side("small baseline", at_100k, transactions::with_baseline, workload, small)},
      .targets = {Target::cost(2, at_100k), Target::limit(limit), Target::ratio(baseline_library)}};
}

void add_write_rows(std::vector<Row>& rows) {
  // Enough steps that every repetition adds a page.
  rows.push_back(size_row("tx/spawn-one", Workload::spawn_one, microseconds, 4096, 20));
  rows.push_back(size_row("tx/set-one", Workload::set_one, {"us", 1e6 / hot_count}, 1000, 0.5));

  rows.push_back({.name = "tx/set-random",
                  .unit = microseconds,
                  .method = Method::staged,
                  .steps = 50,
                  .sides = {weft("set", Workload::set_random, million),
                            control("after find_many", Workload::set_random_prefetched, million),
                            baseline("set", Workload::set_random, million)},
                  .targets = {Target::cost(1, baseline_library)}});

  // Enough steps that each repetition is a mean over dozens of the reader's periods.
  constexpr std::size_t owners = 200'000;
  rows.push_back({.name = "tx/vectors",
                  .unit = {"us/commit", 1e6},
                  .steps = 1000,
                  .repetitions = 5,
                  .sides = {weft("get", Workload::change_vectors, owners),
                            baseline("get", Workload::change_vectors, owners)},
                  .targets = {Target::cost(1.5, baseline_library)}});
}

void add_read_rows(std::vector<Row>& rows) {
  rows.push_back({.name = "tx/read-one",
                  .unit = {"ns", 1e9 / hot_count},
                  .steps = 10'000,
                  .sides = {weft("get", Workload::read_one, million),
                            baseline("get", Workload::read_one, million)},
                  .targets = {Target::cost(1, baseline_library)}});

  constexpr const char* no_writer = "no writer";
  rows.push_back({.name = "tx/read-p99",
                  .unit = {"ns", 1e9},
                  .method = Method::gauged,
                  .sides = {weft("get", Workload::read_tail_beside_writer, million),
                            control(no_writer, Workload::read_tail, million),
                            baseline("get", Workload::read_tail_beside_writer, million)},
                  .targets = {Target::cost(3, no_writer), Target::ratio(baseline_library)}});
}

}  // namespace

void add_transaction_rows(std::vector<Row>& rows) {
  add_pass_rows(rows);
  add_write_rows(rows);
  add_read_rows(rows);
}

}  // namespace bench
