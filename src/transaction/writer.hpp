// One writing transaction, which is kept for later ones.
//
// `FullAccess` works on the world itself, with its hooks, caches and unversioned data. Any other
// writer has a world of its own, which only looks at the version that it began from, except for the
// types that it has locked.
#pragma once

#include "storage/replicas.hpp"
#include "transaction/locks.hpp"
#include "transaction/versions.hpp"
#include "world/core.hpp"
#include "world/graveyard.hpp"

namespace weft::detail {

class Hub;

/// One type. It belongs to whoever has locked the type.
struct Lane {
  Lane(Family& family, Store& store) : home(store), replicas(family, *store.type) {}

  Store& home;  ///< In the world itself.
  Replicas replicas;
  bool stale = false;    ///< `home` has let go of its data, since another writer may change it.
  bool changed = false;  ///< By the `FullAccess` commit that is under way.
};

/// But for `hold`, the hub calls its members with the locks granted and without its mutex.
class Writer {
 public:
  explicit Writer(Hub& owner);
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;

  /// Readies the world to work on. If it fails, the transaction is aborted.
  virtual WorldCore& open() = 0;
  /// Makes a piece for each thing that it has changed.
  virtual void seal(Pieces& changed) noexcept = 0;
  virtual void revert() noexcept = 0;
  /// After either, once old pieces have been freed. `serial` is that of the latest version if no
  /// other writer has committed meanwhile, and otherwise 0.
  virtual void tidy(bool committed, std::uint64_t serial) noexcept = 0;

  /// After this, `count` pieces can be made without failing.
  void reserve_pieces(std::size_t count);
  /// Frees the data of a piece that no version has any more.
  void discard(Piece& piece) noexcept;

  Hub& hub;
  LockRequest request;
  Version* base = nullptr;
  Version* next = nullptr;

 protected:
  ~Writer();

  /// The latest piece of a type, or with null of the structure. Null unless it has locked that.
  [[nodiscard]] virtual const Piece* locked_piece(const TypeRecord* type) const noexcept = 0;

  /// These take over the data's references.
  Piece& make_piece(const TypeRecord& type, const StoreData& data) noexcept;
  Piece& make_piece(const StateData& data) noexcept;

  Graveyard graveyard_;

 private:
  Pieces blanks_;
  std::size_t most_blanks_ = 0;
};

class FullWriter final : public Writer {
 public:
  using Writer::Writer;

  WorldCore& open() override;
  void seal(Pieces& changed) noexcept override;
  void revert() noexcept override;
  void tidy(bool committed, std::uint64_t serial) noexcept override;

  /// Gives the world back the data of the types that other writers have had.
  void refresh() noexcept;

 private:
  [[nodiscard]] const Piece* locked_piece(const TypeRecord* type) const noexcept override;
};

class PartialWriter final : public Writer, Sponsor {
 public:
  explicit PartialWriter(Hub& owner);
  ~PartialWriter();

  /// Notes a type that it has locked, with the hub's mutex held.
  void hold(Lane& lane);

  WorldCore& open() override;
  void seal(Pieces& changed) noexcept override;
  void revert() noexcept override;
  void tidy(bool committed, std::uint64_t serial) noexcept override;

 private:
  struct Held {
    Lane* lane;
    const Piece* piece;  ///< The latest; null if no commit has had the type.
    std::uint8_t observed;
    Feed* feed;
    Store* store = nullptr;  ///< Null until it has the type's data.
  };

  void admit(Store& store) override;
  [[nodiscard]] const Piece* locked_piece(const TypeRecord* type) const noexcept override;
  void look_at_base();
  void take(Held& held, Store& store);

  World world_;
  WorldCore& core_;
  Vector<Held> held_;
  /// What its world looks at: the serials of a version, its structure, its tables and its pieces.
  std::uint64_t version_serial_ = 0;
  std::uint64_t structure_serial_ = 0;
  std::uint64_t table_serial_ = 0;
  Vector<std::uint64_t> piece_serials_;
};

}  // namespace weft::detail
