#include "net_rows.hpp"

#include "external/external.hpp"
#include "row_parts.hpp"
#include "sides/net_side.hpp"

namespace bench {
namespace {

constexpr Unit milliseconds{"ms", 1e3};
constexpr Unit bytes{"bytes", 1};

void add_cluster_rows(std::vector<Row>& rows, const std::string& name, std::size_t entities,
                      int ticks) {
  constexpr const char* one_rank = "one rank";
  const auto make = [=](int ranks, const char* gauge) {
    return external::on_ranks(ranks, entities, ticks, gauge);
  };
  rows.push_back({.name = name,
                  .unit = milliseconds,
                  .method = Method::gauged,
                  .repetitions = 5,
                  .sides = {side(weft_library, "two ranks", make, 2, "seconds"),
                            side(one_rank, "Weft", make, 1, "seconds")},
                  .targets = {Target::speedup(1.6, one_rank)}});
  rows.push_back({.name = name + "-bytes",
                  .unit = bytes,
                  .method = Method::gauged,
                  .repetitions = 1,
                  .sides = {side(weft_library, "from one of two ranks", make, 2, "bytes")},
                  .targets = {}});
}

}  // namespace

void add_net_rows(std::vector<Row>& rows) {
  using net_side::Replication;
  const auto add_replication = [&](const std::string& name, Replication kind) {
    rows.push_back({.name = name,
                    .unit = milliseconds,
                    .method = Method::staged,
                    .steps = 10,
                    .sides = {side(weft_library, "host", net_side::replicate, kind, false)},
                    .targets = {}});
    rows.push_back(
        {.name = name + "-bytes",
         .unit = bytes,
         .method = Method::gauged,
         .steps = 2,
         .repetitions = 3,
         .sides = {side(weft_library, "to each client", net_side::replicate, kind, true)},
         .targets = {}});
  };
  add_replication("net/replicate", Replication::whole);
  add_replication("net/interest", Replication::by_interest);
  add_replication("net/idle", Replication::idle);

  constexpr const char* plain = "plain ticks";
  rows.push_back({.name = "net/rollback",
                  .unit = milliseconds,
                  .method = Method::staged,
                  .steps = 3,
                  .sides = {side(weft_library, "late input", net_side::roll_back),
                            side(plain, "Weft", net_side::run_plainly)},
                  .targets = {Target::cost(2, plain)}});
  add_cluster_rows(rows, "cluster/100k", 100'000, 96);
  add_cluster_rows(rows, "cluster/1m", million, 32);
}

}  // namespace bench
