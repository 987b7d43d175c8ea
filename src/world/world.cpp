// A world's beginning and end, and `compact`.
#include "weft/world/world.hpp"

#include <algorithm>

#include "storage/annex.hpp"
#include "storage/sparse.hpp"
#include "world/core.hpp"
#include "world/feed.hpp"
#include "world/graveyard.hpp"

namespace weft {
namespace {

using detail::Family;
using detail::WorldCore;
using detail::WorldHead;

/// Never written: every path that would write checks the gate first.
constinit WorldHead moved_from{.gate = detail::gate_moved, .state = {}};

/// Takes over a reference to the family.
WorldHead* make_core(Family* family, World* owner) {
  detail::Finally undo([&] { family->release(); });
  auto* core = family->pool.make<WorldCore>(*family);
  undo.dismiss();
  core->owner = owner;
  return core;
}

void destroy_core(WorldHead* head) noexcept {
  if ((head->gate & detail::gate_moved) != 0) return;
  Family* family = head->state.family;
  family->pool.unmake(static_cast<WorldCore*>(head));
  family->release();
}

void adopt(WorldHead* head, World* owner) noexcept {
  if ((head->gate & detail::gate_moved) == 0) head->owner = owner;
}

Family& family_to_fork(const Snapshot& snapshot) {
  if (!snapshot) {
    detail::fail(ErrorKind::misuse,
                 "cannot fork a Snapshot that was default-constructed or moved from");
  }
  return *detail::state_of(snapshot).family;
}

bool is_sponsored(const WorldHead& head) noexcept {
  return &head != &moved_from && static_cast<const WorldCore&>(head).sponsor != nullptr;
}

constexpr std::string_view stays_shared =
    "the World of a transaction cannot be moved from or assigned to; fork its snapshot, or call "
    "restore";

}  // namespace

World::World(const WorldOptions& options, const char* home)
    : head_(make_core(Family::create(options.memory, home), this)) {
  head_->state.max_entities =
      static_cast<std::uint32_t>(std::min<std::size_t>(options.max_entities, detail::max_slots));
  head_->state.seed = options.seed;
}

World::World(Family& family) : head_(make_core((family.retain(), &family), this)) {}

World detail::new_relative(Family& family) { return World(family); }

World::World(const Snapshot& snapshot) : World(family_to_fork(snapshot)) {
  head_->state.max_entities = detail::state_of(snapshot).max_entities;
  static_cast<WorldCore*>(head_)->forked = true;
  restore(snapshot);
}

World::World(World&& other) noexcept : head_(std::exchange(other.head_, &moved_from)) {
  if (is_sponsored(*head_)) detail::abort_with(stays_shared);
  adopt(head_, this);
}

World& World::operator=(World&& other) {  // NOLINT(performance-noexcept-move-constructor)
  if (this == &other) return *this;
  if (is_sponsored(*head_) || is_sponsored(*other.head_))
    detail::fail(ErrorKind::misuse, stays_shared);
  if (head_ != &moved_from &&
      detail::admit_between_ticks(*head_, "assigning to a World").applying != 0) {
    detail::fail(
        ErrorKind::misuse,
        "assigning to a World is not allowed in one of its commands; call restore instead");
  }
  WorldHead* incoming = std::exchange(other.head_, &moved_from);
  destroy_core(head_);
  head_ = incoming;
  adopt(head_, this);
  return *this;
}

World::~World() { destroy_core(head_); }

void World::compact() {
  WorldCore& world = detail::admit_between_ticks(*head_, "compact");
  const detail::GateScope changing(world, detail::gate_changing);
  world.expire_references();
  world.retired.shrink();
  world.drop_attachments();
  world.forget_tables();  // At once, since edges may be of bundles that have gone.
  detail::retire_feeds(world);
  if (world.sponsor != nullptr) world.sponsor->compact();
  world.pool->trim();  // First, because shrinking a page needs room for the smaller one.
  ++world.revision;
  world.tables.compact();
  const bool may_undo = world.graveyard != nullptr && !world.graveyard->empty();
  for (detail::Store* store : world.sparse_stores) {
    if (store->type->versioned() || !may_undo) detail::compact_sparse_set(world.family(), *store);
  }
  world.forget_tables();
  detail::prune(world.state.entities);
  detail::drop_zeroed_pages(world.state.nodes, world.family().tree);
  for (detail::Store* store : world.stores) {
    if (store == nullptr) continue;
    detail::prune(store->values);
    detail::compact_annex(world.family(), *store);
  }
  world.pool->trim();
}

}  // namespace weft
