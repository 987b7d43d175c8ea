// Makes a few scattered writes to a shared column cost rows instead of pages.
//
// The latest version of a column is always held, so a write would copy its page. But the version
// before it is soon let go, and differs only in the rows written since. It is kept as a replica:
// those rows are patched into it, and the next writer works on it in place.
#pragma once

#include <cstdint>
#include <span>

#include "storage/state.hpp"

namespace weft::detail {

/// Page numbers with a level each, cleared in time proportional to their number.
class PageSet {
 public:
  explicit PageSet(Pool& pool) : levels_(&pool), members_(&pool) {}

  /// After this, pages below `size` can be raised.
  void cover(std::uint32_t size);
  void raise(std::uint32_t page, std::uint8_t level) noexcept;
  void clear() noexcept;

  [[nodiscard]] const std::uint8_t* levels() const noexcept { return levels_.data(); }
  [[nodiscard]] std::span<const std::uint32_t> members() const noexcept { return members_; }

 private:
  Vector<std::uint8_t> levels_;
  Vector<std::uint32_t> members_;
};

/// The replicas of one type's values. One writer uses it at a time.
class Replicas : public Journal {
 public:
  Replicas(Family& family, const TypeRecord& type);
  Replicas(const Replicas&) = delete;
  Replicas& operator=(const Replicas&) = delete;
  ~Replicas() { drop(); }

  /// Starts a journal. `values`, which shares the latest version, may be exchanged for a replica.
  void open(PageMap& values);

  /// Holds alone the page of a row without marking it, and notes the row.
  void prepare_row(Store& store, std::uint32_t at, RetiredPages* retired);
  [[nodiscard]] bool holds(std::uint32_t page) const noexcept {
    return touched_.levels()[page] != 0;
  }

  /// Ends the journal, and gives whether anything was written. Call `committed` or `aborted` next.
  bool close(const PageMap& values) noexcept;
  void committed(const PageMap& before) noexcept;
  /// Takes over the writer's values.
  void aborted(PageMap& values) noexcept;
  /// For a commit with no journal.
  void replaced(const PageMap& before, const PageMap& latest) noexcept;

  /// Brings the newest replica that nothing else holds up to date, or all such.
  void catch_up(const PageMap& latest, bool all) noexcept;
  void drop() noexcept;

 private:
  /// One in use, one that a reader holds, and one that a second reader holds.
  static constexpr std::size_t most = 3;

  struct Replica {
    explicit Replica(Pool& pool) : rows(&pool), pages(pool) {}

    PageMap values;
    Vector<std::uint32_t> rows;  ///< In which it lags, with repeats.
    PageSet pages;               ///< In which it lags, by how much.
  };

  [[nodiscard]] std::span<std::uint32_t> written_rows() noexcept;
  void remove_repeats(Vector<std::uint32_t>& rows, std::uint32_t map_size);
  void grow_journal(std::uint32_t map_size);
  Replica& add_newest(const PageMap& values) noexcept;
  void remove(std::size_t index) noexcept;
  void note_journal(Replica& replica);
  void patch(Replica& replica, const PageMap& latest);
  void patch_rows(Replica& replica, const PageMap& latest);
  void share_page(PageMap& values, const PageMap& latest, std::uint32_t page) const;

  const TreeElements& tree_;
  const TypeRecord& type_;
  const Element& element_;
  std::uint32_t shift_;
  Vector<std::uint32_t> rows_;
  PageSet touched_;  ///< By the open journal.
  Vector<std::byte*> addresses_;
  Vector<std::uint64_t> seen_;
  Replica storage_[most];
  Replica* replicas_[most];  ///< Oldest first.
  std::size_t count_ = 0;
  bool borrowed_ = false;  ///< The writer works on a replica.
};

}  // namespace weft::detail
