// The committed versions of a shared world.
//
// A version is a list of pieces: one for each type, and one for the structure. A commit replaces
// only the pieces that it changed. A piece that is replaced hangs on the last version that has it;
// when that goes, the piece moves to the next older version if that has it too, and is otherwise
// freed. So no piece has a count of references, and a commit does no work for other types.
#pragma once

#include <cstdint>

#include "storage/state.hpp"
#include "weft/transaction/grant.hpp"

namespace weft::detail {

/// Immutable once published. It has the structure's data if it has no type.
struct alignas(64) Piece : Store {
  StateData structure;
  std::uint64_t serial = 0;  ///< Of the first version that has it.
  Piece* next = nullptr;
};

/// A stack of pieces, linked through `next`.
class Pieces {
 public:
  void push(Piece& piece) noexcept {
    piece.next = std::exchange(top_, &piece);
    ++size_;
  }
  /// Null if it is empty.
  Piece* pop() noexcept {
    if (top_ == nullptr) return nullptr;
    --size_;
    return std::exchange(top_, top_->next);
  }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }

 private:
  Piece* top_ = nullptr;
  std::size_t size_ = 0;
};

/// Versions and pieces are used again, and under a steady writer mostly get what they had before.
/// What is not written stays in the readers' caches.
template <class T>
void update(T& shown, const T& value) noexcept {
  if (shown != value) shown = value;
}

/// Null if no commit has had the type.
inline const Piece* piece_at(const Version& version, std::uint32_t type) noexcept {
  return static_cast<const Piece*>(store_at(version, type));
}

/// Readers use the board alone. For all else, one thread at a time.
class Versions {
 public:
  Versions(Family& family, Board& board) noexcept
      : family_(family), board_(board), stores_(&family.pool) {}
  Versions(const Versions&) = delete;
  Versions& operator=(const Versions&) = delete;
  ~Versions();

  /// Null before the first `publish`.
  [[nodiscard]] Version* latest() const noexcept { return latest_; }

  /// A version for `publish` or `unreserve`.
  Version& reserve();
  void unreserve(Version& version) noexcept;
  /// Makes room for a type in every reserved version.
  void admit(std::uint32_t type);

  /// Fills a version from the latest, with these pieces in place of their like, and shows it to
  /// readers.
  void publish(Version& version, Pieces& changed) noexcept;

  /// Gives the pieces of the older versions that nobody holds any more.
  void collect(Pieces& garbage) noexcept;
  [[nodiscard]] bool has_readers() const noexcept;

 private:
  void add_segment();
  void make_room(Version& version, std::size_t types);
  void free_stores(Version& version) noexcept;

  Family& family_;
  Board& board_;
  Vector<Store*> stores_;  ///< Those of the latest version, with room for each admitted type.
  Version* latest_ = nullptr;
  Version* retired_ = nullptr;  ///< Newest first.
  Version* reserved_ = nullptr;
  Version* free_ = nullptr;
  std::uint32_t segment_count_ = 0;
  std::size_t held_ = 0;     ///< Retired versions that were held at the last full look.
  std::size_t skipped_ = 0;  ///< Collections since then.
};

/// Releases a piece's data.
void clear(Piece& piece) noexcept;

}  // namespace weft::detail
