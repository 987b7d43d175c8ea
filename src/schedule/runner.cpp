#include "schedule/runner.hpp"

#include <algorithm>
#include <list>

#include "schedule/sharing.hpp"
#include "world/feed.hpp"
#include "world/unmet.hpp"

namespace weft::detail {
namespace {

class CallingThread final : public Executor {
 public:
  [[nodiscard]] std::size_t concurrency() const override { return 1; }
  void run(std::size_t count, Task task) override {
    for (std::size_t i = 0; i < count; ++i) task(i);
  }
};

struct BoundStage {
  explicit BoundStage(Pool& pool) : sweeps(&pool), live(&pool), name(&pool) {}

  std::span<Turn* const> turns;
  Vector<Sweep> sweeps;
  Vector<Sweep*> live;  ///< Those with a step that runs in this tick.
  std::pmr::string name;
  const Stage* planned = nullptr;
  Sharing sharing;
  bool shared = false;
  bool simple = false;  ///< All its turns are.
  /// While the world stays at this revision, the sweeps of a simple stage can run again as they
  /// are.
  std::uint64_t steady_revision = 0;
  std::size_t threads = 0;
  std::size_t visits = 0;
};

struct BoundEffect {
  const Turn* last;
  const Term* term;
  Store* store;
  Vector<EffectApplier::Sender> senders;
};

class Runner {
 public:
  Runner(WorldCore& world, const Plan& plan, bool fuse)
      : world_(world),
        plan_(plan),
        fuse_(fuse),
        owned_turns_(world.pool),
        turns_(world.pool),
        stateful_(world.pool),
        stages_(world.pool),
        effects_(world.pool),
        applier_(*world.pool) {
    for (const PlannedSystem& system : plan.systems) {
      turns_.push_back(
          &owned_turns_.emplace_back(world, system, static_cast<std::uint32_t>(turns_.size())));
      if (system.info->make_state != nullptr) stateful_.push_back(turns_.back());
    }
    for (const Stage& stage : fuse ? plan.fused : plan.unfused) bind_stage(stage);
    for (const Turn* turn : turns_) {
      for (const Term* term : turn->system().applies) bind_effect(*turn, *term);
    }
    plan.references.fetch_add(1, std::memory_order_relaxed);
  }
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner() { release(plan_); }

  [[nodiscard]] bool serves(const Plan& plan, bool fuse) const noexcept {
    return &plan == &plan_ && fuse == fuse_;
  }
  [[nodiscard]] bool orphaned() const noexcept { return plan_.owners.load() == 0; }

  void run(const TickRequest& request);

 private:
  void bind_stage(const Stage& stage);
  void bind_effect(const Turn& last, const Term& term);
  void configure(bool wide, bool metered) noexcept;
  void run_stage(const TickContext& tick, BoundStage& stage, std::size_t threads);
  void run_passes(const TickContext& tick, BoundStage& stage, std::size_t threads);
  void dispatch(const TickContext& tick, BoundStage& stage);
  void apply_effects(const TickContext& tick, Turn& turn);

  WorldCore& world_;
  const Plan& plan_;
  bool fuse_;
  int configuration_ = -1;
  std::pmr::list<Turn> owned_turns_;
  Vector<Turn*> turns_;
  Vector<Turn*> stateful_;
  Vector<BoundStage> stages_;
  Vector<BoundEffect> effects_;
  EffectApplier applier_;
};

void Runner::bind_stage(const Stage& stage) {
  BoundStage& bound = stages_.emplace_back(*world_.pool);
  bound.planned = &stage;
  bound.turns = std::span(turns_).subspan(stage.first, stage.end - stage.first);
  bound.simple = std::ranges::all_of(bound.turns, &Turn::simple);
  bound.live.reserve(stage.sweeps.size());
  for (const std::vector<std::uint32_t>& systems : stage.sweeps) {
    Sweep& sweep = bound.sweeps.emplace_back(*world_.pool);
    for (const std::uint32_t system : systems) {
      sweep.add(*turns_[system]->step(member_each));
      bound.name.append(bound.name.empty() ? "" : system == systems[0] ? " | " : " + ");
      bound.name.append(plan_.systems[system].name());
      bound.shared = plan_.systems[system].shared();
    }
  }
}

void Runner::bind_effect(const Turn& last, const Term& term) {
  BoundEffect effect{&last, &term, &world_.store_for(*term.type),
                     Vector<EffectApplier::Sender>(world_.pool)};
  for (const Turn* turn : turns_) {
    for_each_term(*turn->system().info, [&](Member member, const Term& other) {
      if (other.role == Role::effects && &world_.store_for(*other.type) == effect.store) {
        effect.senders.push_back({turn->step(member), other.slot, turn->system().info, &other});
      }
    });
  }
  effects_.push_back(std::move(effect));
}

void Runner::configure(bool wide, bool metered) noexcept {
  const int configuration = (wide ? 1 : 0) + (metered ? 2 : 0);
  if (std::exchange(configuration_, configuration) == configuration) return;
  for (Turn* turn : turns_) turn->choose_kernel(wide, metered);
  for (BoundStage& stage : stages_) {
    for (Sweep& sweep : stage.sweeps) sweep.in_strips = !metered;
  }
}

void Runner::dispatch(const TickContext& tick, BoundStage& stage) {
  bool timed = false;
  const bool shared = stage.threads > 1 && stage.sharing.decide(stage.visits, timed);
  const std::int64_t start = timed || tick.recorder ? now() : 0;
  if (!shared) {
    for (Sweep* sweep : stage.live) sweep->run_all();
  } else if (tick.recorder) {
    TracingExecutor tracing(tick.executor, *tick.recorder, stage.name);
    run_shared(stage.live, tracing);
  } else {
    run_shared(stage.live, tick.executor);
  }
  if (timed) stage.sharing.report(now() - start);
  if (tick.recorder) tick.recorder->add_span("sweep", stage.name, start);
}

void Runner::run_passes(const TickContext& tick, BoundStage& stage, std::size_t threads) {
  stage.live.clear();
  stage.steady_revision = 0;
  const std::uint64_t revision = world_.revision;
  const Vector<Span>* chosen = nullptr;
  const Turn* only = nullptr;
  std::size_t active = 0;
  std::size_t visits = 0;
  for (std::size_t i = 0; i < stage.sweeps.size(); ++i) {
    const std::size_t before = active;
    for (const std::uint32_t system : stage.planned->sweeps[i]) {
      if (!turns_[system]->in_pass()) continue;
      chosen = turns_[system]->ready_pass(tick);
      only = turns_[system];
      ++active;
    }
    if (active == before) continue;
    stage.live.push_back(&stage.sweeps[i]);
    visits += stage.sweeps[i].survey(chosen);
  }
  if (active == 0) return;
  for (Sweep* sweep : stage.live) sweep->prepare(threads);

  world_.state.clock = only->clock(tick, member_each);
  world_.running_system = active == 1 ? only->system().info->type : nullptr;
  if (only->system().info->any_thread) world_.gate |= gate_parallel;
  stage.threads = threads;
  stage.visits = visits;
  dispatch(tick, stage);
  world_.gate &= ~gate_parallel;
  for (Sweep* sweep : stage.live) sweep->settle();
  const auto stamps = [](const Turn* turn) {
    return writes_reported(turn->step(member_each)->pass);
  };
  if (stage.simple && world_.partition == nullptr && active == stage.turns.size() &&
      std::ranges::none_of(stage.turns, stamps)) {
    stage.steady_revision = revision;
  }
}

void Runner::apply_effects(const TickContext& tick, Turn& turn) {
  world_.state.clock = turn.clock(tick, member_finish) + 1;
  for (const BoundEffect& effect : effects_) {
    if (effect.last != &turn) continue;
    const std::int64_t start = tick.recorder ? now() : 0;
    for (const EffectApplier::Sender& sender : effect.senders) {
      if (world_.partition == nullptr) break;
      share_outputs(world_, *sender.system, *sender.step, *sender.term);
    }
    applier_.apply(world_, *effect.store, *effect.term, effect.senders);
    if (!tick.recorder) continue;
    turn.meter().time += now() - start;
    tick.recorder->add_span("effects", effect.store->type->text, start);
  }
}

void Runner::run_stage(const TickContext& tick, BoundStage& stage, std::size_t threads) {
  if (stage.steady_revision == world_.revision && stage.threads == threads) {
    world_.running_system = stage.turns.size() == 1 ? stage.turns[0]->system().info->type : nullptr;
    world_.gate |= gate_parallel;
    dispatch(tick, stage);
    world_.gate &= ~gate_parallel;
    return;
  }
  for (Turn* turn : stage.turns) turn->open(tick, turns_);
  const bool partitioned = world_.partition != nullptr;
  if (partitioned) {
    for (const Turn* turn : stage.turns) {
      if (turn->in_pass()) turn->announce(tick, member_each);
    }
  }
  if (!stage.sweeps.empty()) {
    run_passes(tick, stage, stage.shared ? threads : 1);
  } else if (stage.turns[0]->in_pass()) {
    stage.turns[0]->run_once(tick);
  }
  if (stage.simple && !partitioned) return;
  for (Turn* turn : stage.turns) turn->release_pass();
  for (Turn* turn : stage.turns) {
    turn->close(tick);
    if (!turn->system().applies.empty()) apply_effects(tick, *turn);
  }
}

void Runner::run(const TickRequest& request) {
  CallingThread calling_thread;
  Profiler* profiler = request.options.profiler;
  const TickContext tick{world_, request.executor != nullptr ? *request.executor : calling_thread,
                         profiler != nullptr ? std::optional(Recorder(*profiler)) : std::nullopt,
                         world_.state.clock, request.within};
  const std::int64_t start = tick.recorder ? now() : 0;
  const std::size_t threads =
      request.executor != nullptr ? std::max<std::size_t>(1, request.executor->concurrency()) : 1;
  configure(request.options.wide_vectors, profiler != nullptr);

  const Finally advance_clock(
      [&] { world_.state.clock = tick.first_clock + clocks_per_turn * turns_.size() + 1; });
  Finally abandon([&] {
    world_.gate &= ~gate_parallel;
    for (BoundStage& stage : stages_) {
      for (Sweep& sweep : stage.sweeps) sweep.settle();
    }
    for (Turn* turn : turns_) turn->abandon();
    ++world_.revision;
  });
  for (Turn* turn : stateful_) turn->make_default_state(world_);
  for (BoundStage& stage : stages_) {
    const Turn& first = *stage.turns[0];
    if (request.checkpoint)
      request.checkpoint({first.system().name(), *world_.owner, false, false});
    run_stage(tick, stage, threads);
    if (request.checkpoint)
      request.checkpoint({first.system().name(), *world_.owner, true, first.ran()});
  }
  abandon.dismiss();
  if (!tick.recorder) return;
  for (Turn* turn : turns_)
    tick.recorder->add_turn(turn->system().name(), turn->ran(), turn->meter());
  tick.recorder->add_span("tick", request.within ? "run_within" : "tick", start);
}

class ScheduleCache final : public Attachment {
 public:
  explicit ScheduleCache(Pool& pool) : runners_(&pool) {}
  void dispose(Pool& pool) noexcept override { pool.unmake(this); }

  Runner& runner_for(WorldCore& world, const Plan& plan, bool fuse) {
    for (Runner& runner : runners_) {
      if (runner.serves(plan, fuse)) return runner;
    }
    runners_.remove_if([](const Runner& runner) { return runner.orphaned(); });
    return runners_.emplace_front(world, plan, fuse);
  }

 private:
  std::pmr::list<Runner> runners_;
};

}  // namespace

void run_tick(WorldCore& world, const Plan& plan, bool fuse, const TickRequest& request) {
  Runner& runner =
      attached<ScheduleCache>(world, world.schedule_cache).runner_for(world, plan, fuse);
  if (world.gate != 0) world.expire_references();
  if (world.observed) retire_feeds(world);
  claim_unmet(world, true);
  world.in_tick = true;
  const Finally leave([&] {
    for (Store* store : world.event_stores) clear(store->events);
    world.retired.flush();
    world.running_system = nullptr;
    world.in_tick = false;
  });
  if (!request.within) {
    for (Store* store : world.event_stores) take_input(*store);
  }
  runner.run(request);
  if (request.within) return;
  for (Store* store : world.event_stores) {
    std::swap(store->events, store->last_events);
    store->own_input = store->input.size;
  }
  ++world.state.tick;
}

}  // namespace weft::detail
