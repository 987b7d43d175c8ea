// A world's beginning and end, and `compact`.
#include "weft/world/world.hpp"

#include <algorithm>

#include "storage/sparse.hpp"
#include "world/core.hpp"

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

}  // namespace

World::World(const WorldOptions& options, const char* home)
    : head_(make_core(Family::create(options.memory, home), this)) {
  head_->state.max_entities =
      static_cast<std::uint32_t>(std::min<std::size_t>(options.max_entities, detail::max_slots));
  head_->state.seed = options.seed;
}

World::World(const Snapshot& snapshot) : head_(&moved_from) {
  if (!snapshot) {
    detail::fail(ErrorKind::misuse,
                 "cannot fork a Snapshot that was default-constructed or moved from");
  }
  snapshot.state_->family->retain();
  head_ = make_core(snapshot.state_->family, this);
  head_->state.max_entities = snapshot.state_->max_entities;
  detail::Finally undo([&] { destroy_core(head_); });
  restore(snapshot);
  undo.dismiss();
}

World::World(World&& other) noexcept : head_(std::exchange(other.head_, &moved_from)) {
  adopt(head_, this);
}

World& World::operator=(World&& other) noexcept {
  if (this == &other) return *this;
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
  world.pool->trim();  // First, because shrinking a page needs room for the smaller one.
  ++world.revision;
  world.tables.compact();
  for (detail::Store* store : world.sparse_stores)
    detail::compact_sparse_set(world.family(), *store);
  world.forget_tables();
  detail::prune(world.state.entities);
  for (detail::Store* store : world.stores) {
    if (store != nullptr) detail::prune(store->values);
  }
  world.pool->trim();
}

}  // namespace weft
