#include "transaction/writer.hpp"

#include <algorithm>

#include "transaction/hub.hpp"
#include "world/feed.hpp"
#include "world/versions.hpp"

namespace weft::detail {

Writer::Writer(Hub& owner) : hub(owner), graveyard_(owner.family().pool) {}

Writer::~Writer() {
  while (Piece* piece = blanks_.pop()) hub.family().pool.unmake(piece);
}

void Writer::reserve_pieces(std::size_t count) {
  most_blanks_ = std::max(most_blanks_, count);
  while (blanks_.size() < count) blanks_.push(*hub.family().pool.make<Piece>());
}

Piece& Writer::make_piece(const TypeRecord& type, const StoreData& data) noexcept {
  Piece& piece = *blanks_.pop();
  piece.type = &type;
  update<StoreData>(piece, data);
  return piece;
}

Piece& Writer::make_piece(const StateData& data) noexcept {
  Piece& piece = *blanks_.pop();
  piece.type = nullptr;
  piece.structure = data;
  return piece;
}

void Writer::discard(Piece& piece) noexcept {
  const auto reuse = []<class Container>(Container& old, const Container& latest) {
    if constexpr (std::is_same_v<Container, PageMap>) {
      if (old.pages != nullptr) recycle(old, latest);
    } else if (old.page != nullptr) {
      clear(old);
    }
  };
  const Piece* latest = locked_piece(piece.type);
  if (latest == nullptr) {
    clear(piece);
  } else if (piece.type != nullptr) {
    StoreData data = piece;  // The piece keeps dangling pointers, which `update` only compares.
    for_each_container(data, reuse, *latest);
  } else {
    for_each_container(piece.structure, reuse, latest->structure);
  }
  if (blanks_.size() < most_blanks_) {
    blanks_.push(piece);
  } else {
    hub.family().pool.unmake(&piece);
  }
}

void FullWriter::refresh() noexcept {
  for (Lane* lane : hub.lanes()) {
    if (lane == nullptr || !std::exchange(lane->stale, false)) continue;
    if (const Piece* piece = locked_piece(lane->home.type)) {
      static_cast<StoreData&>(lane->home) = share<StoreData>(*piece);
    }
  }
  hub.core().pages_changed();
}

WorldCore& FullWriter::open() {
  hub.core().gate &= ~gate_shared;
  refresh();
  reserve_pieces(hub.lanes().size() + 1);
  hub.core().graveyard = &graveyard_;
  return hub.core();
}

const Piece* FullWriter::locked_piece(const TypeRecord* type) const noexcept {
  const Version* latest = hub.latest_version();
  if (latest == nullptr) return nullptr;
  return type == nullptr ? latest->structure : piece_at(*latest, type->id);
}

void FullWriter::seal(Pieces& changed) noexcept {
  WorldCore& world = hub.core();
  void_marks(world);
  world.expire_references();
  for (Lane* lane : hub.lanes()) {
    if (lane == nullptr) continue;
    const StoreData data = versioned_part(lane->home);
    const Piece* before = locked_piece(lane->home.type);
    if (before != nullptr && data == *before) continue;
    changed.push(make_piece(*lane->home.type, share(data)));
    lane->changed = before != nullptr && before->values != data.values;
    if (lane->changed) lane->replicas.replaced(before->values, data.values);
  }
  const Piece* before = locked_piece(nullptr);
  if (before == nullptr || before->structure != world.state) {
    changed.push(make_piece(share<StateData>(world.state)));
  }
}

void FullWriter::revert() noexcept { detail::revert(hub.core(), *base); }

void FullWriter::tidy(bool committed, std::uint64_t /*serial*/) noexcept {
  WorldCore& world = hub.core();
  const GateScope changing(world, gate_changing);
  for (const auto& feed : world.feeds) feed->end_transaction(committed);
  for (Lane* lane : hub.lanes()) {
    if (lane == nullptr || !std::exchange(lane->changed, false)) continue;
    // At once, or they would keep the values of destroyed entities alive.
    lane->replicas.catch_up(lane->home.values, true);
  }
  if (world.outcome)
    *std::exchange(world.outcome, {}) = committed ? Outcome::committed : Outcome::aborted;
  world.graveyard = nullptr;
  graveyard_.commit();
  world.gate |= gate_shared;
}

}  // namespace weft::detail
