#include "inspector/host.hpp"

#include <algorithm>
#include <iterator>
#include <thread>

#include "inspector/job.hpp"
#include "persist/refuse.hpp"

namespace weft::detail::inspector {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_samples = 200;

}  // namespace

Host::Host(World& world, const InspectorOptions& options)
    : paused_(options.paused),
      every_tick_(options.every_tick),
      inbox_(world.inbox()),
      editable_(options.editable),
      published_(std::make_shared<Published>(Published{world.snapshot(), {}, {}, {}})),
      own_history_(options.frames, options.max_bytes),
      history_(options.history),
      head_(&head_of(world)),
      polled_(options.history != nullptr) {
  publish(world);
}

bool Host::is_recent(const std::atomic<Clock::time_point>& then, Clock::time_point now) noexcept {
  return then.load() != Clock::time_point() && now - then.load() < 10s;
}

void Host::publish(World& world, bool recording) {
  auto next = std::make_shared<Published>();
  try {
    next->snapshot = world.snapshot();
    if (recording) own_history_.record(world);
  } catch (const Error& error) {
    // The program goes on, whether or not it can be shown.
    next->snapshot = published_->snapshot;
    next->problem = error.what();
  }
  std::ranges::set_union(own_history_.ticks(),
                         history_ != nullptr ? history_->ticks() : std::vector<std::uint64_t>(),
                         std::back_inserter(next->frames));
  next->plan = plans_.plan();
  tick_ = world.tick_count();
  pacer_.note_snapshot(world);
  std::shared_ptr<const Published> swapped = std::move(next);
  const std::scoped_lock lock(mutex_);
  published_.swap(swapped);
}

History& Host::history_with(std::uint64_t tick) noexcept {
  return history_ == nullptr || own_history_.contains(tick) ? own_history_ : *history_;
}

bool Host::take_step() noexcept {
  std::uint32_t steps = steps_;
  while (steps != 0 && !steps_.compare_exchange_weak(steps, steps - 1)) {
  }
  return steps != 0;
}

bool Host::serve(World& world) {
  // If one of the program's own changes throws, the rest wait for the next call.
  if (has_work_) {
    if (has_mail_) world.drain();
    std::vector<std::shared_ptr<Job>> jobs;
    {
      const std::scoped_lock lock(mutex_);
      jobs.swap(jobs_);
      has_work_ = false;
    }
    if (has_mail_.exchange(false)) world.drain();
    for (const std::shared_ptr<Job>& job : jobs) job->run(world);
  }
  return !paused_ || steps_ != 0;
}

bool Host::poll(World& world) {
  if (&head_of(world) != head_) {
    refuse(ErrorKind::misuse, "Inspector::poll takes the world that the inspector is attached to");
  }
  const std::scoped_lock lock(world_side_);
  polled_ = true;
  const bool may_tick = serve(world);
  const Clock::time_point now = Clock::now();
  // With no ticks, it may still have been changed.
  if (!std::exchange(ticked_since_poll_, false) && is_recent(last_look_, now) &&
      pacer_.can_afford_snapshot(now)) {
    publish(world);
  }
  return may_tick;
}

void Host::before_tick(Run& run) {
  const std::scoped_lock world_lock(world_side_);
  if (retired_) return;
  running_ = &plans_.note(run);
  if (!polled_ && paused_) publish(run.world);
  while (!polled_ && !serve(run.world)) {
    std::unique_lock lock(mutex_);
    wake_.wait(lock, [&] { return has_work_ || retired_; });
    if (retired_) return;
  }
  const Clock::time_point now = Clock::now();
  const bool wanted = take_step() || every_tick_ || paused_;
  if (history_ != nullptr && !wanted) own_history_.clear();
  const bool recording = history_ == nullptr
                             ? wanted || pacer_.can_afford_memory(now)
                             : wanted && !history_->contains(run.world.tick_count());
  if ((recording || is_recent(last_look_, now) || published_->plan != plans_.plan()) &&
      (wanted || pacer_.can_afford_snapshot(now))) {
    publish(run.world, recording);
  }
  sampling_ = paused_ || (is_recent(last_look_at_times_, now) && now >= next_sample_);
  if (sampling_ && run.profiler == nullptr) run.profiler = &profiler_;
  tick_start_ = now;
}

void Host::after_tick(const Run& run) {
  const std::scoped_lock world_lock(world_side_);
  if (retired_) return;
  tick_ = run.world.tick_count();
  ticked_since_poll_ = true;
  const Clock::time_point now = Clock::now();
  pacer_.note_tick(run.world, tick_start_, now);
  if (paused_) publish(run.world);
  if (!sampling_) return;
  // A measured tick is slower, so at most one in twenty is.
  next_sample_ = now + std::max<Clock::duration>(100ms, 19 * (now - tick_start_));
  const std::vector<SystemProfile> profiles = run.profiler->systems();
  const std::vector<PlanOutline::System>& systems = plans_.plan()->outline.systems;
  Sample sample{plans_.plan(), tick_ - 1, std::vector<std::int64_t>(systems.size()),
                std::vector<std::uint64_t>(systems.size())};
  for (std::uint32_t i = running_->first; i < running_->end; ++i) {
    const auto found =
        std::ranges::find(profiles, systems[i].type->name->text, &SystemProfile::name);
    if (found == profiles.end()) continue;
    sample.nanoseconds[i] = found->last_time.count();
    sample.rows[i] = found->last_rows;
  }
  const std::scoped_lock lock(mutex_);
  if (samples_.size() == most_samples) samples_.pop_front();
  samples_.push_back(std::move(sample));
}

void Host::retire() noexcept {
  const std::scoped_lock lock(mutex_);
  retired_ = true;
  wake_.notify_all();
}

void Host::release() noexcept {
  const std::scoped_lock lock(world_side_);
  published_.reset();
  own_history_.clear();
  inbox_.reset();
}

std::shared_ptr<const Published> Host::latest() {
  last_look_ = Clock::now();
  const std::scoped_lock lock(mutex_);
  return published_;
}

std::vector<Sample> Host::samples() {
  last_look_at_times_ = Clock::now();
  const std::scoped_lock lock(mutex_);
  return {samples_.begin(), samples_.end()};
}

void Host::post(const std::shared_ptr<Job>& job) {
  const std::scoped_lock lock(mutex_);
  // Those that nobody waits for any more.
  std::erase_if(jobs_, [](const std::shared_ptr<Job>& old) { return old.use_count() == 1; });
  jobs_.push_back(job);
  has_work_ = true;
  wake_.notify_all();
}

void Host::ask(const std::function<void(World&)>& work) {
  const auto job = std::make_shared<Job>(work);
  post(job);
  job->wait(retired_);
}

void Host::change(const std::function<void(World&)>& work) {
  ask([&](World& world) {
    work(world);
    publish(world);
  });
}

void Host::edit(const std::function<void(World&)>& work) {
  if (!editable_) throw Refusal(409, "the program does not allow edits");
  const auto job = std::make_shared<Job>(work);
  if (!inbox_->run([job](World& world) { job->run(world); })) {
    throw Refusal(503, "the world has been destroyed");
  }
  has_mail_ = true;
  try {
    change([](World& /*world*/) {});  // The inbox is drained first.
  } catch (const Refusal&) {
    // The program may have drained it itself.
    job->wait(true);
    return;
  }
  job->wait(retired_);
}

Snapshot Host::frame_at(std::uint64_t tick) {
  Snapshot frame;
  ask([&](World& /*world*/) { frame = history_with(tick).at(tick); });
  return frame;
}

void Host::set_paused(bool paused) {
  change([&](World& /*world*/) {
    paused_ = paused;
    steps_ = 0;
  });
}

void Host::step() {
  ask([&](World& /*world*/) {
    paused_ = true;
    ++steps_;
  });
  for (const Clock::time_point end = Clock::now() + Job::patience;
       steps_ != 0 && !retired_ && Clock::now() < end;) {
    std::this_thread::sleep_for(1ms);
  }
  if (take_step())
    throw Refusal(503, "the program is paused, but has not run the tick that it may");
  try {
    ask([](World& /*world*/) {});  // The next chance to do it comes after the tick.
  } catch (const Refusal&) {       // NOLINT(bugprone-empty-catch): that tick may be the last.
  }
}

void Host::rewind(std::uint64_t tick) {
  change([&](World& world) {
    history_with(tick).rewind(world, tick);
    paused_ = true;
    steps_ = 0;
  });
}

}  // namespace weft::detail::inspector
