#include "net_rows.hpp"

#include <sstream>
#include <stdexcept>

#include "build_paths.hpp"
#include "external/process.hpp"
#include "row_parts.hpp"
#include "sides/net_side.hpp"

namespace bench {
namespace {

/// The flock, as an MPI job that times itself.
class ClusterTrial final : public Trial {
 public:
  ClusterTrial(int ranks, std::size_t entities, int ticks, bool gauges_bytes)
      : command_(paths::mpirun()), gauges_bytes_(gauges_bytes) {
    command_.insert(command_.end(), {std::to_string(ranks), paths::cluster_probe,
                                     std::to_string(entities), std::to_string(ticks)});
  }

  void step() override {
    std::istringstream output(run_process(command_));
    if (!(output >> seconds_ >> bytes_ >> digest_)) {
      throw std::runtime_error("the cluster probe printed no figures");
    }
  }
  [[nodiscard]] double reading() const override { return gauges_bytes_ ? bytes_ : seconds_; }
  std::uint64_t checksum() override { return digest_; }

 private:
  std::vector<std::string> command_;
  bool gauges_bytes_;
  double seconds_ = 0;
  double bytes_ = 0;
  std::uint64_t digest_ = 0;
};

constexpr Unit milliseconds{"ms", 1e3};
constexpr Unit bytes{"bytes", 1};

void add_cluster_rows(std::vector<Row>& rows, const std::string& name, std::size_t entities,
                      int ticks) {
  constexpr const char* one_rank = "one rank";
  const auto make = [=](int ranks, bool gauges_bytes) {
    return std::make_unique<ClusterTrial>(ranks, entities, ticks, gauges_bytes);
  };
  rows.push_back({.name = name,
                  .unit = milliseconds,
                  .method = Method::gauged,
                  .repetitions = 5,
                  .sides = {side(weft_library, "two ranks", make, 2, false),
                            side(one_rank, "Weft", make, 1, false)},
                  .targets = {Target::speedup(1.6, one_rank)}});
  rows.push_back({.name = name + "-bytes",
                  .unit = bytes,
                  .method = Method::gauged,
                  .repetitions = 1,
                  .sides = {side(weft_library, "from one of two ranks", make, 2, true)},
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
                  .repetitions = 21,
                  .sides = {side(weft_library, "late input", net_side::roll_back),
                            side(plain, "Weft", net_side::run_plainly)},
                  .targets = {Target::cost(2, plain)}});
  add_cluster_rows(rows, "cluster/100k", 100'000, 96);
  add_cluster_rows(rows, "cluster/1m", million, 32);
}

}  // namespace bench
