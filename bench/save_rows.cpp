#include "save_rows.hpp"

#include <cstddef>
#include <sstream>
#include <stdexcept>
#include <string>
#include <utility>

#include "build_paths.hpp"
#include "external/process.hpp"
#include "row_parts.hpp"
#include "sides/entt_side.hpp"
#include "sides/saves.hpp"

namespace bench {
namespace {

class JsonTrial final : public Trial {
 public:
  JsonTrial(const std::string& operation, std::size_t entities, bool timed)
      : command_{paths::json_probe, operation, std::to_string(entities)}, timed_(timed) {}

  void step() override {
    std::istringstream output(run_process(command_));
    if (!(output >> seconds_ >> bytes_ >> survived_)) {
      throw std::runtime_error("the JSON probe printed no figures");
    }
  }

  [[nodiscard]] double reading() const override { return timed_ ? seconds_ : bytes_; }
  std::uint64_t checksum() override { return survived_; }

 private:
  std::vector<std::string> command_;
  bool timed_;
  double seconds_ = 0;
  double bytes_ = 0;
  std::uint64_t survived_ = 0;
};

TrialPointer json_trial(const std::string& operation, std::size_t entities, bool timed) {
  return std::make_unique<JsonTrial>(operation, entities, timed);
}

// Linear means that an entity costs about the same among ten times as many.
void add_json_rows(std::vector<Row>& rows) {
  constexpr const char* at_100k = "100,000";
  for (const char* operation : {"to_json", "load_json", "to_scene", "spawn_scene"}) {
    for (const bool timed : {true, false}) {
      rows.push_back(
          {.name = std::string("json/").append(operation) + (timed ? "" : "/memory"),
           .unit = timed ? Unit{"ns/entity", 1e9} : Unit{"bytes/entity", 1},
           .method = Method::gauged,
           .repetitions = timed ? 3 : 1,
           .sides = {side(weft_library, "1M", json_trial, operation, million, timed),
                     side(at_100k, weft_library, json_trial, operation, million / 10, timed)},
           .targets = {Target::cost(1.5, at_100k)}});
    }
  }
}

}  // namespace

void add_save_rows(std::vector<Row>& rows) {
  constexpr const char* copy = "memcpy";
  const auto add = [&](const char* name, std::vector<Side> sides, std::vector<Target> targets) {
    rows.push_back({.name = name,
                    .unit = nanoseconds_each(million),
                    .method = Method::staged,
                    .steps = 4,
                    .sides = std::move(sides),
                    .targets = std::move(targets)});
  };
  add("save/to_bytes",
      {side(weft_library, "to_bytes", weft_side::save, million),
       side(entt_library, "snapshot", entt_side::snapshot, million),
       side(copy, "into a used buffer", bytes_side::save, million)},
      {Target::cost(3, copy), Target::speedup(3, entt_library)});
  add("save/load_bytes",
      {side(weft_library, "load_bytes", weft_side::load, million),
       side(entt_library, "snapshot_loader", entt_side::restore, million),
       side(copy, "into used vectors", bytes_side::load, million)},
      {Target::cost(3, copy), Target::speedup(3, entt_library)});
  constexpr const char* xxhash = "xxHash";
  add("save/hash",
      {side(weft_library, "hash", weft_side::hash, million),
       side(xxhash, "XXH3", bytes_side::hash, million)},
      {Target::cost(3, xxhash)});
  add_json_rows(rows);
}

}  // namespace bench
