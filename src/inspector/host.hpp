// The meeting place of the world's thread and the server's. Only the first touches the world or its
// history: the server reads what has been published, and asks for the rest.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "inspector/pacer.hpp"
#include "inspector/plans.hpp"
#include "weft/inspector/inspector.hpp"
#include "weft/schedule/profiler.hpp"
#include "weft/schedule/supervisor.hpp"
#include "weft/world/inbox.hpp"

namespace weft::detail::inspector {

class Job;

struct Published {
  Snapshot snapshot;
  std::vector<std::uint64_t> frames;
  std::shared_ptr<const KnownPlan> plan;  ///< Null before the first tick.
  std::string problem;                    ///< Why the snapshot is not newer.
};

/// One measured tick.
struct Sample {
  std::shared_ptr<const KnownPlan> plan;
  std::uint64_t tick;
  std::vector<std::int64_t> nanoseconds;  ///< By system.
  std::vector<std::uint64_t> rows;
};

class Host final : public Supervisor {
 public:
  Host(World& world, const InspectorOptions& options);

  [[nodiscard]] bool has_retired() const noexcept override { return retired_; }
  void before_tick(Run& run) override;
  void after_tick(const Run& run) override;
  bool poll(World& world);
  /// Lets the world go on, and refuses what is still asked.
  void retire() noexcept;
  /// After `retire`, once the server has stopped.
  void release() noexcept;

  // For the server. Those that change something return once the result has been published.
  [[nodiscard]] std::shared_ptr<const Published> latest();
  [[nodiscard]] std::vector<Sample> samples();
  [[nodiscard]] std::uint64_t tick() const noexcept { return tick_; }
  [[nodiscard]] bool is_paused() const noexcept { return paused_; }
  [[nodiscard]] bool records_every_tick() const noexcept { return every_tick_; }
  [[nodiscard]] bool is_editable() const noexcept { return editable_; }
  Snapshot frame_at(std::uint64_t tick);
  void set_paused(bool paused);
  void set_every_tick(bool every_tick) noexcept { every_tick_ = every_tick; }
  void step();
  void rewind(std::uint64_t tick);
  void change(const std::function<void(World&)>& work);
  /// The same, through the world's inbox.
  void edit(const std::function<void(World&)>& work);

 private:
  using Clock = std::chrono::steady_clock;

  void ask(const std::function<void(World&)>& work);
  void post(const std::shared_ptr<Job>& job);
  /// Gives whether a tick may run.
  bool serve(World& world);
  void publish(World& world, bool recording = false);
  /// False if none was waiting.
  bool take_step() noexcept;
  [[nodiscard]] History& history_with(std::uint64_t tick) noexcept;
  [[nodiscard]] static bool is_recent(const std::atomic<Clock::time_point>& then,
                                      Clock::time_point now) noexcept;

  std::atomic<bool> retired_ = false;
  std::atomic<bool> paused_;
  std::atomic<bool> every_tick_;
  std::atomic<bool> has_work_ = false;
  std::atomic<bool> has_mail_ = false;
  std::atomic<std::uint32_t> steps_ = 0;  ///< Asked for, and not yet begun.
  std::atomic<std::uint64_t> tick_ = 0;
  std::atomic<Clock::time_point> last_look_{};
  std::atomic<Clock::time_point> last_look_at_times_{};
  std::optional<Inbox> inbox_;
  bool editable_;

  std::mutex mutex_;  ///< For the next three. It is never held for long.
  std::shared_ptr<const Published> published_;
  std::deque<Sample> samples_;
  std::vector<std::shared_ptr<Job>> jobs_;
  std::condition_variable wake_;

  std::mutex world_side_;  ///< For the rest. Only `release` contends for it.
  History own_history_;
  History* history_;  ///< With one, the own has only the frames of steps that it lacks.
  const WorldHead* head_;
  PlanTracker plans_;
  const KnownPlan::Part* running_ = nullptr;
  Profiler profiler_{0};
  bool polled_;
  bool ticked_since_poll_ = false;
  bool sampling_ = false;
  Pacer pacer_;
  Clock::time_point tick_start_;
  Clock::time_point next_sample_;
};

}  // namespace weft::detail::inspector
