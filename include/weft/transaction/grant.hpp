// What a transaction holds, and how a reader takes hold of a version without waiting.
//
// One word has the number of the latest version and a count of the readers that have arrived at it.
// A reader adds to that word, and so learns the version and is counted in one step. When a writer
// replaces the word, it learns the final count. Readers count their departures in the version,
// which a later writer frees once the two agree. Both counts wrap alike.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "weft/world/world.hpp"

namespace weft::detail {

struct Piece;
class Writer;

/// A committed state. Its data and its stores belong to `Piece`s, which versions share.
struct Version : State {
  alignas(64) std::atomic<std::uint32_t> departures{0};

  // Only writers use the rest.
  alignas(64) std::uint32_t arrivals = 0;
  std::uint32_t writers = 0;  ///< That began from it.
  std::uint32_t number = 0;
  std::uint32_t store_capacity = 0;
  std::uint64_t serial = 0;            ///< 0 until it is published.
  std::uint64_t structure_serial = 0;  ///< Of the piece that its state was last filled from.
  Piece* structure = nullptr;
  Piece* replaced = nullptr;  ///< Pieces that no later version has.
  Version* next = nullptr;
};

struct Board {
  static constexpr std::uint32_t segment_bits = 5;
  static constexpr std::uint64_t one_arrival = std::uint64_t{1} << 32;

  [[nodiscard]] WEFT_INLINE Version& version(std::uint32_t number) const noexcept {
    return segments[number & ((1U << segment_bits) - 1)][number >> segment_bits];
  }
  WEFT_INLINE Version& pin() noexcept {
    return version(
        static_cast<std::uint32_t>(latest.fetch_add(one_arrival, std::memory_order_acquire)));
  }

  /// A type's id by the hash of its name. An entry is written once, and a type with none is found
  /// by a call.
  struct KnownType {
    std::atomic<const TypeInfo*> type{nullptr};
    std::uint32_t id = 0;
  };
  KnownType types[WorldHead::type_slots];

  alignas(64) std::atomic<std::uint64_t> latest{0};
  /// Each is twice as long as the one before, and never moves.
  alignas(64) Version* segments[1U << segment_bits] = {};
};

WEFT_INLINE void unpin(Version& version) noexcept {
  version.departures.fetch_add(1, std::memory_order_release);
}

[[noreturn]] void fail_ended();

struct Grant {
  const State* state = nullptr;  ///< Null once the transaction has ended.
  Version* base = nullptr;       ///< As it began.
  WorldHead* world = nullptr;    ///< Null for a reader.
  Writer* writer = nullptr;
  const Board* board = nullptr;

  [[nodiscard]] WEFT_INLINE const Grant& open() const {
    if (state == nullptr) [[unlikely]] {
      fail_ended();
    }
    return *this;
  }
};

/// Keeps a reader's version for a pass, even if the pass ends the transaction.
class Hold {
 public:
  explicit Hold(const Grant& grant) noexcept
      : version_(grant.world == nullptr ? grant.base : nullptr) {
    if (version_ != nullptr) version_->departures.fetch_sub(1, std::memory_order_relaxed);
  }
  Hold(const Hold&) = delete;
  Hold& operator=(const Hold&) = delete;
  ~Hold() {
    if (version_ != nullptr) unpin(*version_);
  }

 private:
  Version* version_;
};

/// The reading members, of a version or of a writer's world.
class View : public Reader<View> {
 public:
  WEFT_INLINE View(const State& state, WorldHead* world, const Board& board) noexcept
      : state_(&state), world_(world), board_(&board) {}

  [[nodiscard]] WEFT_INLINE Source source() const noexcept {
    return {state_, world_, Source::Mode::shared};
  }
  template <class T>
  [[nodiscard]] WEFT_INLINE const Store* store() const noexcept {
    const Board::KnownType& known = board_->types[type_info<T>.hash % WorldHead::type_slots];
    if (known.type.load(std::memory_order_acquire) == &type_info<T>) [[likely]] {
      return known.id < state_->store_count ? state_->stores[known.id] : nullptr;
    }
    return find_store(*state_, type_info<T>);
  }

 private:
  const State* state_;
  WorldHead* world_;
  const Board* board_;
};

/// `find_for_writing` for a transaction without `FullAccess`. It is kept short because that decides
/// how many cache misses a loop of scattered writes has under way at once.
template <class T>
WEFT_INLINE T* find_for_journal(WorldHead& world, const Store* store, Entity entity) {
  constexpr std::uint32_t harmless = gate_retired | gate_partial;
  // Both are set from the first write on.
  Journal* journal = store == nullptr ? nullptr : store->journal;
  if (journal != nullptr && world.gate == harmless && journal->next != journal->limit) [[likely]] {
    const Slot* slot = find_slot(world.state, entity);
    if (slot == nullptr) [[unlikely]] {
      return nullptr;
    }
    const std::uint32_t at = Address<T>::of(*store, entity, *slot);
    const std::size_t page = at >> Address<T>::shift;
    if (page < journal->page_count && journal->pages[page] != nullptr) [[likely]] {
      T* value = Address<T>::in(journal->pages[page], at);
      if (value == nullptr) WEFT_UNREACHABLE();
      WEFT_PREFETCH(value);
      *journal->next++ = at;
      return value;
    }
  }
  return find_for_writing<T, harmless>(world, entity);
}

template <class T>
void assign_values(void* to, const void* from, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) static_cast<T*>(to)[i] = static_cast<const T*>(from)[i];
}

/// Lets older versions of the type's pages be patched, which is quicker than copying them.
template <class T>
WEFT_INLINE void offer_assignment([[maybe_unused]] const WorldHead& world) noexcept {
  if constexpr (!std::is_void_v<T> && !std::is_const_v<T>) {
    if constexpr (!std::is_trivially_copyable_v<T> && std::is_copy_assignable_v<T> &&
                  type_info<T>.copyable) {
      const Store* store = world.store<T>();
      if (store != nullptr && store->journal != nullptr) store->journal->assign = &assign_values<T>;
    }
  }
}

}  // namespace weft::detail
