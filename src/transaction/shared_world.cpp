#include "weft/transaction/shared_world.hpp"

#include "transaction/hub.hpp"
#include "world/hooks.hpp"
#include "world/versions.hpp"

namespace weft {
namespace detail {
namespace {

Hub& hub_of(Board& board) noexcept { return static_cast<Hub&>(board); }

bool is_busy(const WorldHead& head) noexcept {
  const auto& world = static_cast<const WorldCore&>(head);
  return (world.gate & ~(gate_retired | gate_partial)) != 0 || world.in_tick ||
         world.applying != 0 || (world.hooks != nullptr && world.hooks->busy());
}

constexpr std::string_view cannot_end =
    "a transaction cannot end during one of its own passes, hooks, commands or ticks; end it after "
    "that returns";

Board* make_hub(World& world, Profiler* profiler) {
  WorldCore& core = admit_between_ticks(head_of(world), "making a SharedWorld");
  if (core.sponsor != nullptr || core.applying != 0) {
    fail(ErrorKind::misuse,
         "this World is in use by a transaction or a command; share a fork of it");
  }
  if (const TypeInfo* type = find_uncopyable(core)) fail_unshareable(*type);
  return core.pool->make<Hub>(world, profiler);
}

}  // namespace

Grant begin_writing(Board& board, const Claims& claims) { return hub_of(board).begin(claims); }

void check_can_end(const Grant& grant) {
  if (grant.open().world != nullptr && is_busy(*grant.world)) fail(ErrorKind::misuse, cannot_end);
}

void end_writing(const Grant& grant, bool committing) noexcept {
  if (is_busy(*grant.world)) abort_with(cannot_end);
  grant.writer->hub.end(*grant.writer, committing);
}

void check_hooked_set(const Grant& grant, Entity entity, const TypeInfo& type, bool full) {
  if (!full) {
    fail(ErrorKind::misuse, "set of ", type,
         " would run its on_replace hook; call it through a transaction or an Access with "
         "FullAccess, or write through get, which runs no hook");
  }
  if (find_stored(*grant.state, find_store(*grant.state, type), entity) == nullptr) {
    fail_absent(*grant.state, entity, type, Asked::set);
  }
}

FeedReader* watch(Board& board, Watched watched, std::size_t capacity) {
  const Grant grant = begin_writing(board, Rights<FullAccess>::claims);
  const Finally end([&] { end_writing(grant, true); });
  return watch(*grant.world, watched, capacity);
}

void fail_ended() {
  fail(ErrorKind::misuse, "this transaction was committed, aborted or moved from; begin another");
}

void fail_shared_world_moved() {
  fail(ErrorKind::misuse, "this SharedWorld was moved from; assign a SharedWorld to it first");
}

}  // namespace detail

SharedWorld::SharedWorld(World&& world, const SharedWorldOptions& options)
    : board_(detail::make_hub(world, options.profiler)) {}

SharedWorld::~SharedWorld() {
  if (board_ == nullptr) return;
  detail::Family& family = detail::hub_of(*board_).family();
  family.retain();
  family.pool.unmake(&detail::hub_of(*board_));
  family.release();
}

Snapshot SharedWorld::snapshot() const {
  detail::Version& latest = board().pin();
  const detail::Finally leave([&] { detail::unpin(latest); });
  return detail::freeze(latest, true);
}

Inbox SharedWorld::inbox() const { return detail::hub_of(board()).inbox(); }

}  // namespace weft
