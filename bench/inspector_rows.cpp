#include "inspector_rows.hpp"

#include <httplib.h>

#include <chrono>
#include <stdexcept>
#include <weft/inspector.hpp>

#include "harness/background.hpp"
#include "row_parts.hpp"
#include "sides/reflected.hpp"
#include "sides/weft_world.hpp"

namespace bench {
namespace {

enum class Watch : std::uint8_t { table, times };

class FrameWorld {
 public:
  FrameWorld() { weft_side::spawn_frame_world<Saved>(world_, million); }

  weft::World& world() { return world_; }
  [[nodiscard]] std::uint64_t checksum() const {
    return weft_side::checksum_as<Saved, Acceleration, Health, Damage, Age>(world_);
  }

  /// Gives the seconds that they take.
  double run(int ticks) {
    const auto start = std::chrono::steady_clock::now();
    for (int tick = 0; tick < ticks; ++tick) schedule_.run(world_);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

 private:
  weft::World world_;
  weft_side::FrameOver<Saved> schedule_;
};

/// A world with an inspector, and what a page asks of it.
class Inspected : public Trial {
 public:
  std::uint64_t checksum() override { return inspected_.checksum(); }

 protected:
  FrameWorld& inspected() { return inspected_; }

  void fetch(const std::string& path) const {
    const std::string& url = inspector_.url();
    const httplib::Result reply =
        httplib::Client(url.substr(0, url.find("/?")))
            .Get(path, {{"Authorization", "Bearer " + url.substr(url.find('=') + 1)}});
    if (!reply || reply->status != 200) throw std::runtime_error("the inspector refused " + path);
  }

  void refresh_table(const std::string& query = "") const {
    for (const char* path : {"/api/status", "/api/resources", "/api/layout"}) fetch(path);
    fetch("/api/entities" + query);
  }

 private:
  FrameWorld inspected_;
  weft::Inspector inspector_{inspected_.world(), {.quiet = true}};
};

/// Reads the time of its ticks over that of a twin's with no inspector. The two take turns of a few
/// ticks, since a shared machine's memory changes speed from one second to the next by far more
/// than is to be measured. The inspector paces its snapshots by the clock, so it then takes twice
/// as many for each tick as it would alone.
class TickTrial final : public Inspected {
 public:
  explicit TickTrial(Watch watch) : watch_(watch) {}

  void enter() override {
    page_.start([this] {
      watch_ == Watch::table ? refresh_table() : fetch("/api/schedule");
      std::this_thread::sleep_for(std::chrono::milliseconds(250));
    });
  }
  void leave() override { page_.stop(); }

  void step() override {
    constexpr int turns = 100;
    constexpr int ticks = 3;
    double with = 0;
    double without = 0;
    for (int turn = 0; turn < turns; ++turn) {
      with += inspected().run(ticks);
      without += twin_.run(ticks);
    }
    ratio_ = with / without;
  }
  [[nodiscard]] double reading() const override { return ratio_; }

  std::uint64_t checksum() override {
    if (Inspected::checksum() != twin_.checksum()) {
      throw std::runtime_error("the inspector changed what a world computes");
    }
    return twin_.checksum();
  }

 private:
  Watch watch_;
  FrameWorld twin_;
  double ratio_ = 0;
  Background page_;
};

class PageTrial final : public Inspected {
 public:
  explicit PageTrial(std::string query) : query_(std::move(query)) {}

  void step() override { refresh_table(query_); }

 private:
  std::string query_;
};

}  // namespace

void add_inspector_rows(std::vector<Row>& rows) {
  const auto ticking = [](Watch watch) { return std::make_unique<TickTrial>(watch); };
  for (const auto& [name, watch] :
       {std::pair("inspector/tick", Watch::table), std::pair("inspector/times", Watch::times)}) {
    rows.push_back({.name = name,
                    .unit = {"x no inspector", 1},
                    .method = Method::gauged,
                    .repetitions = 15,
                    .sides = {side(weft_library, "page open", ticking, watch)},
                    .targets = {Target::limit(1.05)}});
  }
  const auto paging = [](const char* query) { return std::make_unique<PageTrial>(query); };
  rows.push_back({.name = "inspector/first-page",
                  .unit = {"ms", 1e3},
                  .sides = {side(weft_library, "first page", paging, ""),
                            side("last page", "Weft", paging, "?offset=999950"),
                            side("search", "Weft", paging, "?search=Saved%3CHealth%3E.hp%3C9")},
                  .targets = {Target::limit(100)}});
}

}  // namespace bench
