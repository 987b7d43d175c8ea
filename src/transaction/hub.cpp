#include "transaction/hub.hpp"

#include "world/feed.hpp"

namespace weft::detail {

Hub::Hub(World& world, Profiler* profiler)
    : inbox_(world.inbox()),
      core_(core_of(head_of(world))),
      world_(std::move(world)),
      versions_(family(), *this),
      lanes_(core_.pool),
      full_(*this),
      idle_(core_.pool) {
  if (profiler != nullptr) recorder_.emplace(*profiler);
  Finally undo([&] {  // NOLINT(bugprone-use-after-move): `world` is given back
    dissolve();
    world = std::move(world_);
  });
  core_.sponsor = this;
  for (std::size_t id = 0; id < core_.stores.size(); ++id) {  // NOLINT(*-loop-convert): it may grow
    if (core_.stores[id] != nullptr) core_.store_for(*core_.stores[id]->type);
  }
  full_.reserve_pieces(lanes_.size() + 1);
  Version& first = versions_.reserve();
  undo.dismiss();

  for (const auto& feed : core_.feeds) feed->staging = true;
  core_.forget_tables();  // An edge checks, as it is made, that its types can be shared.
  Pieces pieces;
  full_.seal(pieces);
  versions_.publish(first, pieces);
  core_.gate |= gate_shared;
}

Hub::~Hub() {
  if (!locks_.idle() || versions_.has_readers()) {
    abort_with("a SharedWorld was destroyed before its transactions had ended");
  }
  core_.gate &= ~gate_shared;
  full_.refresh();
  dissolve();
}

void Hub::dissolve() noexcept {
  for (PartialWriter* writer : idle_) core_.pool->unmake(writer);
  for (Lane* lane : lanes_) {
    if (lane != nullptr) core_.pool->unmake(lane);
  }
  core_.dismiss_sponsor();
}

// With the mutex held, or else under `FullAccess`.
void Hub::admit(Store& store) {
  const std::uint32_t id = store.type->id;
  if (id >= lanes_.size()) lanes_.resize(id + 1);
  versions_.admit(id);
  full_.reserve_pieces(lanes_.size() + 1);
  lanes_[id] = core_.pool->make<Lane>(family(), store);
  KnownType& known = types[store.type->info.hash % WorldHead::type_slots];
  if (known.type.load(std::memory_order_relaxed) == nullptr) {
    known.id = id;
    known.type.store(store.type->first_address, std::memory_order_release);
  }
  if (store.type->versioned()) return;
  store.observed |= observer_abort;
  core_.observers_changed();
}

void Hub::compact() noexcept {
  for (Lane* lane : lanes_) {
    if (lane == nullptr) continue;
    lane->replicas.drop();
    lane->replicas.assign = nullptr;  // It may be a plugin's.
  }
  const Lock lock(mutex_);
  for (PartialWriter* writer : idle_) core_.pool->unmake(writer);
  partial_count_ -= idle_.size();
  idle_.clear();
}

PartialWriter& Hub::idle_writer() {
  if (!idle_.empty()) {
    PartialWriter& writer = *idle_.back();
    idle_.pop_back();
    return writer;
  }
  idle_.reserve(partial_count_ + 1);
  PartialWriter& writer = *core_.pool->make<PartialWriter>(*this);
  ++partial_count_;
  return writer;
}

Lane& Hub::lane_for(const TypeRecord& type) {
  if (type.id >= lanes_.size() || lanes_[type.id] == nullptr) core_.store_for(type);
  return *lanes_[type.id];
}

void Hub::hold_late(PartialWriter& writer, const TypeRecord& type) {
  const Lock lock(mutex_);
  writer.hold(lane_for(type));
}

Writer& Hub::enter(const Claims& claims) {
  locks_.check_thread();
  Writer& writer = claims.full ? static_cast<Writer&>(full_) : idle_writer();
  if (locks_.would_wait(claims)) {
    const std::int64_t start = recorder_ ? now() : 0;
    locks_.wait_for(writer.request, claims, mutex_);
    trace("lock wait", claims, start);
  } else {
    locks_.grant(writer.request, claims);
  }
  Finally undo([&] { leave(writer); });
  writer.next = &versions_.reserve();
  undo.dismiss();
  writer.base = versions_.latest();
  ++writer.base->writers;
  return writer;
}

void Hub::leave(Writer& writer) noexcept {
  locks_.release(writer.request);
  if (&writer != &full_) idle_.push_back(static_cast<PartialWriter*>(&writer));
}

Grant Hub::begin(const Claims& claims) {
  Writer* writer = nullptr;
  Finally undo([&] {
    if (writer != nullptr) end(*writer, false);
  });
  {
    const Lock lock(mutex_);
    writer = &enter(claims);
    for (const Claim& claim : claims.full ? std::span<const Claim>() : claims.writes) {
      if (const TypeRecord* type = family().find_named(*claim.name, claim.hash)) {
        static_cast<PartialWriter*>(writer)->hold(lane_for(*type));
      }
    }
  }
  WorldCore& world = writer->open();
  undo.dismiss();
  return {&world.state, writer->base, &world, writer, this};
}

void Hub::end(Writer& writer, bool committing) noexcept {
  const std::int64_t start = recorder_ ? now() : 0;
  const Claims& claims = *writer.request.claims;
  Pieces pieces;
  if (committing) {
    writer.seal(pieces);
  } else {
    writer.revert();
  }
  std::uint64_t serial = 0;
  {
    const Lock lock(mutex_);
    const bool alone = versions_.latest() == writer.base;
    if (pieces.size() != 0) {
      versions_.publish(*writer.next, pieces);
    } else {
      versions_.unreserve(*writer.next);
    }
    if (alone) serial = versions_.latest()->serial;
    --writer.base->writers;
    versions_.collect(pieces);
  }
  while (Piece* piece = pieces.pop()) writer.discard(*piece);
  writer.tidy(committing, serial);
  trace(committing ? "commit" : "abort", claims, start);
  const Lock lock(mutex_);
  leave(writer);
}

void Hub::trace(std::string_view what, const Claims& claims, std::int64_t start) const noexcept {
  if (!recorder_) return;
  Message name;
  name.append(what);
  name.append(claims.full ? " FullAccess" : " Write<");
  for (const Claim& claim : claims.full ? std::span<const Claim>() : claims.writes) {
    if (&claim != claims.writes.data()) name.append(", ");
    name.append(claim.name->text);
  }
  if (!claims.full) name.append(">");
  succeeds([&] { recorder_->add_span(what, name.text(), start); });
}

}  // namespace weft::detail
