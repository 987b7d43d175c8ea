#include <algorithm>

#include "transaction/hub.hpp"
#include "transaction/writer.hpp"
#include "world/feed.hpp"

namespace weft::detail {
namespace {

constexpr StoreData no_data;

const StoreData& data_of(const Piece* piece) noexcept {
  return piece != nullptr ? static_cast<const StoreData&>(*piece) : no_data;
}

}  // namespace

PartialWriter::PartialWriter(Hub& owner)
    : Writer(owner),
      world_(new_relative(owner.family())),
      core_(core_of(head_of(world_))),
      held_(core_.pool),
      piece_serials_(core_.pool) {
  core_.gate |= gate_partial;
  core_.sponsor = this;
  core_.graveyard = &graveyard_;
}

// Its world holds no references to what it looks at.
PartialWriter::~PartialWriter() {
  static_cast<StateData&>(core_.state) = {};
  for (Store* store : core_.stores) {
    if (store != nullptr) static_cast<StoreData&>(*store) = {};
  }
}

void PartialWriter::hold(Lane& lane) {
  held_.push_back({&lane, piece_at(*base, lane.home.type->id), lane.home.observed, lane.home.feed});
}

const Piece* PartialWriter::locked_piece(const TypeRecord* type) const noexcept {
  for (const Held& held : held_) {
    if (held.lane->home.type == type) return held.piece;
  }
  return nullptr;
}

// Only a resource can be of a type that it has locked and that the family did not know.
void PartialWriter::admit(Store& store) {
  const TypeRecord& type = *store.type;
  const auto names_it = [&](const Claim& claim) { return type.is_named(*claim.name); };
  const auto is_it = [&](const Held& held) { return held.lane->home.type == &type; };
  if (std::ranges::none_of(request.claims->writes, names_it) || std::ranges::any_of(held_, is_it)) {
    return;
  }
  hub.hold_late(*this, type);
  Finally undo([&] {
    if (held_.back().store == nullptr) held_.pop_back();
  });
  take(held_.back(), store);
}

void PartialWriter::look_at_base() {
  version_serial_ = 0;
  if (std::exchange(structure_serial_, base->structure->serial) != base->structure->serial) {
    static_cast<StateData&>(core_.state) = *base;
    ++core_.revision;
    if (std::exchange(table_serial_, last_table_serial(*base)) != last_table_serial(*base)) {
      core_.forget_tables();
    }
  }
  piece_serials_.resize(std::max<std::size_t>(piece_serials_.size(), base->store_count));
  for (std::uint32_t id = 0; id < base->store_count; ++id) {
    const Piece* piece = piece_at(*base, id);
    if (piece == nullptr || piece->serial == piece_serials_[id]) continue;
    static_cast<StoreData&>(core_.store_for(*piece->type)) = *piece;
    piece_serials_[id] = piece->serial;
    if (!piece->type->in_tables()) ++core_.revision;  // Its members may be others.
  }
  version_serial_ = base->serial;
}

void PartialWriter::take(Held& held, Store& store) {
  Lane& lane = *held.lane;
  held.store = &store;
  store.observed = held.observed;
  store.feed = held.feed;
  if (!store.type->versioned()) {
    std::swap<StoreData>(store, lane.home);
    return;
  }
  for_each_container(store, [](const auto& container) { retain(container); });
  if (!std::exchange(lane.stale, true)) {
    clear_all<StoreData>(lane.home);
    static_cast<StoreData&>(lane.home) = {};
  }
  if (store.values.pages == nullptr) return;
  lane.replicas.open(store.values);
  store.journal = &lane.replicas;
}

WorldCore& PartialWriter::open() {
  if (version_serial_ != base->serial) look_at_base();
  reserve_pieces(request.claims->writes.size());
  for (Held& held : held_) take(held, core_.store_for(*held.lane->home.type));
  return core_;
}

void PartialWriter::seal(Pieces& changed) noexcept {
  for (Held& held : held_) {
    Store& store = *held.store;
    if (!store.type->versioned()) continue;
    Replicas& replicas = held.lane->replicas;
    if (store.journal != nullptr && replicas.close(store.values)) {
      replicas.committed(held.piece->values);
    } else if (store.journal != nullptr) {
      replicas.aborted(store.values);
      clear(store.values);
      retain(store.values = held.piece->values);
    }
    void_all_marks<StoreData>(store);
    if (store == data_of(held.piece)) {
      clear_all<StoreData>(store);
      continue;
    }
    Piece& piece = make_piece(*store.type, store);
    held.piece = &piece;
    changed.push(piece);
  }
}

void PartialWriter::revert() noexcept {
  graveyard_.undo();
  for (const Held& held : held_) {
    if (held.store == nullptr || !held.store->type->versioned()) continue;
    if (held.store->journal != nullptr) {
      held.lane->replicas.close(held.store->values);
      held.lane->replicas.aborted(held.store->values);
    }
    clear_all<StoreData>(*held.store);
  }
}

void PartialWriter::tidy(bool committed, std::uint64_t serial) noexcept {
  core_.expire_references();
  graveyard_.commit();
  for (const Held& held : held_) {
    if (held.store == nullptr) continue;
    Store& store = *held.store;
    if (held.feed != nullptr) held.feed->end_transaction(committed);
    if (store.journal != nullptr) held.lane->replicas.catch_up(held.piece->values, false);
    store.journal = nullptr;
    store.feed = nullptr;
    store.observed = 0;
    if (store.type->versioned()) {
      static_cast<StoreData&>(store) = data_of(held.piece);
      const std::uint32_t id = store.type->id;
      if (held.piece != nullptr && id < piece_serials_.size())
        piece_serials_[id] = held.piece->serial;
    } else {
      std::swap<StoreData>(store, held.lane->home);
    }
  }
  held_.clear();
  if (committed) version_serial_ = serial;
}

}  // namespace weft::detail
