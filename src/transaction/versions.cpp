#include "transaction/versions.hpp"

#include <algorithm>
#include <bit>
#include <memory>

namespace weft::detail {
namespace {

constexpr std::size_t segment_size(std::uint32_t segment) noexcept {
  return std::size_t{4} << segment;
}

/// The longest has as many versions as a number can tell apart.
constexpr std::uint32_t max_segments = 32 - Board::segment_bits - 1;

void unlink(Version*& first, const Version& version) noexcept {
  Version** link = &first;
  while (*link != &version) link = &(*link)->next;
  *link = version.next;
}

void hang(Version& version, Piece& piece) noexcept {
  piece.next = std::exchange(version.replaced, &piece);
}

bool is_held(const Version& version) noexcept {
  return version.writers != 0 ||
         version.departures.load(std::memory_order_acquire) != version.arrivals;
}

}  // namespace

void clear(Piece& piece) noexcept {
  if (piece.type != nullptr) {
    clear_all<StoreData>(piece);
  } else {
    clear_all(piece.structure);
  }
}

Versions::~Versions() {
  Pieces garbage;
  skipped_ = held_;
  collect(garbage);
  if (latest_ != nullptr) {
    garbage.push(*latest_->structure);
    for (Store* store : stores_of(*latest_)) {
      if (store != nullptr) garbage.push(*static_cast<Piece*>(store));
    }
  }
  while (Piece* piece = garbage.pop()) {
    clear(*piece);
    family_.pool.unmake(piece);
  }
  for (std::uint32_t segment = 0; segment < segment_count_; ++segment) {
    const std::span<Version> versions(board_.segments[segment], segment_size(segment));
    for (Version& version : versions) free_stores(version);
    family_.pool.give(versions.data(), versions.size_bytes(), alignof(Version));
  }
}

void Versions::add_segment() {
  const std::uint32_t segment = segment_count_;
  if (segment == max_segments)
    fail(ErrorKind::limit, "too many versions of a SharedWorld are being read");
  const std::size_t size = segment_size(segment);
  auto* versions =
      static_cast<Version*>(family_.pool.take(size * sizeof(Version), alignof(Version)));
  for (std::size_t i = size; i-- > 0;) {
    auto* version = ::new (versions + i) Version;
    version->family = &family_;
    version->number = static_cast<std::uint32_t>(i) << Board::segment_bits | segment;
    version->next = std::exchange(free_, version);
  }
  board_.segments[segment_count_++] = versions;
}

void Versions::free_stores(Version& version) noexcept {
  if (version.stores == nullptr) return;
  family_.pool.give(version.stores, version.store_capacity * sizeof(Store*), alignof(Store*));
}

void Versions::make_room(Version& version, std::size_t types) {
  if (version.store_capacity >= types) return;
  const std::uint32_t capacity = std::bit_ceil(static_cast<std::uint32_t>(types));
  void* stores = family_.pool.take(capacity * sizeof(Store*), alignof(Store*));
  free_stores(version);
  version.stores = static_cast<Store**>(stores);
  std::fill_n(version.stores, capacity, nullptr);
  version.store_capacity = capacity;
}

Version& Versions::reserve() {
  if (free_ == nullptr) add_segment();
  make_room(*free_, stores_.size());
  Version& version = *std::exchange(free_, free_->next);
  version.next = std::exchange(reserved_, &version);
  return version;
}

void Versions::unreserve(Version& version) noexcept {
  unlink(reserved_, version);
  version.next = std::exchange(free_, &version);
}

void Versions::admit(std::uint32_t type) {
  const std::size_t types = std::max<std::size_t>(stores_.size(), type + 1);
  for (Version* version = reserved_; version != nullptr; version = version->next)
    make_room(*version, types);
  stores_.resize(types);
}

void Versions::publish(Version& version, Pieces& changed) noexcept {
  unlink(reserved_, version);
  Version* old = std::exchange(latest_, &version);
  version.serial = old == nullptr ? 1 : old->serial + 1;
  version.structure = old == nullptr ? nullptr : old->structure;
  while (Piece* piece = changed.pop()) {
    piece->serial = version.serial;
    Store* replaced = piece->type == nullptr ? std::exchange(version.structure, piece)
                                             : std::exchange(stores_[piece->type->id], piece);
    if (replaced != nullptr) hang(*old, *static_cast<Piece*>(replaced));
  }
  for (std::size_t id = 0; id < stores_.size(); ++id) update(version.stores[id], stores_[id]);
  update(version.store_count, static_cast<std::uint32_t>(stores_.size()));
  if (std::exchange(version.structure_serial, version.structure->serial) !=
      version.structure->serial) {
    static_cast<StateData&>(version) = version.structure->structure;
  }
  version.departures.store(0, std::memory_order_relaxed);

  const std::uint64_t word = board_.latest.exchange(version.number, std::memory_order_release);
  if (old == nullptr) return;
  old->arrivals = static_cast<std::uint32_t>(word / Board::one_arrival);
  old->next = std::exchange(retired_, old);
}

// With many versions held, most calls look only at the newest, so that none costs more on average.
void Versions::collect(Pieces& garbage) noexcept {
  constexpr std::size_t few = 8;
  const bool thorough = ++skipped_ * few > held_;
  std::size_t held = 0;
  for (Version** link = &retired_; *link != nullptr && (thorough || held < few);) {
    Version& version = **link;
    if (is_held(version)) {
      link = &version.next;
      ++held;
      continue;
    }
    Version* older = *link = version.next;
    while (version.replaced != nullptr) {
      Piece& piece = *std::exchange(version.replaced, version.replaced->next);
      if (older != nullptr && older->serial >= piece.serial) {
        hang(*older, piece);
      } else {
        garbage.push(piece);
      }
    }
    version.next = std::exchange(free_, &version);
  }
  if (!thorough) return;
  held_ = held;
  skipped_ = 0;
}

bool Versions::has_readers() const noexcept {
  for (const Version* version = retired_; version != nullptr; version = version->next) {
    if (is_held(*version)) return true;
  }
  return latest_ != nullptr && latest_->departures.load(std::memory_order_acquire) !=
                                   board_.latest.load() / Board::one_arrival;
}

}  // namespace weft::detail
