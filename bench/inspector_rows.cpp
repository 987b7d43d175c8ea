#include "inspector_rows.hpp"

#include <httplib.h>

#include <optional>
#include <stdexcept>
#include <weft/inspector.hpp>

#include "harness/background.hpp"
#include "row_parts.hpp"
#include "sides/reflected.hpp"
#include "sides/weft_world.hpp"

namespace bench {
namespace {

enum class Watch : std::uint8_t { nothing, table, times };

/// The frame world, and what a page asks of it.
class Inspected : public Trial {
 public:
  explicit Inspected(bool attached) {
    weft_side::spawn_frame_world<Saved>(world_, million);
    if (attached) inspector_.emplace(world_, weft::InspectorOptions{.quiet = true});
  }

  std::uint64_t checksum() override {
    return weft_side::checksum_as<Saved, Acceleration, Health, Damage, Age>(world_);
  }

 protected:
  void tick() { schedule_.run(world_); }

  void fetch(const std::string& path) const {
    const std::string& url = inspector_->url();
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
  weft::World world_;
  weft_side::FrameOver<Saved> schedule_;
  std::optional<weft::Inspector> inspector_;
};

class TickTrial final : public Inspected {
 public:
  explicit TickTrial(Watch watch) : Inspected(watch != Watch::nothing), watch_(watch) {}

  void enter() override {
    if (watch_ == Watch::nothing) return;
    page_.start([this] {
      watch_ == Watch::table ? refresh_table() : fetch("/api/schedule");
      std::this_thread::sleep_for(std::chrono::milliseconds(250));
    });
  }
  void leave() override { page_.stop(); }
  void step() override { tick(); }

 private:
  Watch watch_;
  Background page_;
};

class PageTrial final : public Inspected {
 public:
  explicit PageTrial(std::string query) : Inspected(true), query_(std::move(query)) {}

  void step() override { refresh_table(query_); }

 private:
  std::string query_;
};

}  // namespace

void add_inspector_rows(std::vector<Row>& rows) {
  const auto ticking = [](Watch watch) { return std::make_unique<TickTrial>(watch); };
  constexpr const char* alone = "no inspector";
  for (const auto& [name, watch] :
       {std::pair("inspector/tick", Watch::table), std::pair("inspector/times", Watch::times)}) {
    rows.push_back({.name = name,
                    .unit = nanoseconds_each(million),
                    .steps = 250,
                    .repetitions = 21,
                    .sides = {side(weft_library, "page open", ticking, watch),
                              side(alone, "Weft", ticking, Watch::nothing)},
                    .targets = {Target::cost(1.05, alone)}});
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
