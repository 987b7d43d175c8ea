// Adding and removing a world's table rows. As with sparse sets, whatever can fail comes first.
#pragma once

#include <cstdint>

#include "storage/slots.hpp"
#include "storage/stamps.hpp"
#include "storage/state.hpp"

namespace weft::detail {

/// Whether the type lives in tables as mere bytes, with nothing to construct, count, index or
/// stamp.
inline bool is_plain_column(const Store& store) noexcept {
  const TypeRecord& type = *store.type;
  return type.in_tables() && (type.info.tag || type.element.trivial()) && !type.counted() &&
         !store.tracked && !type.info.in_lanes() && !type.info.indexed();
}

class Tables {
 public:
  explicit Tables(State& state);
  Tables(const Tables&) = delete;
  Tables& operator=(const Tables&) = delete;
  ~Tables();

  /// Makes the table, last in order, if there is none.
  OpenTable& find_or_add(const Layout& layout);
  /// Undoes the making of the last table, which must be empty. Call `forget` next.
  void discard_last() noexcept;

  /// Makes sure that a row can be appended; `wanted` is how many are on their way.
  WEFT_INLINE void prepare_append(OpenTable& table, std::size_t wanted = 1) {
    if (table.record->tail_rows >= table.room) [[unlikely]] {
      extend(table, wanted);
    }
  }

  /// Makes sure that `take_row` cannot fail for this row. Call it after `prepare_append`.
  WEFT_INLINE OpenTable& prepare_removal(Location location) {
    OpenTable& table = own_chunk(chunk_of(location));
    if (table.record->tail_rows == 0) [[unlikely]] {
      drop_empty_tail(table);
    }
    const Entity last = table.entities[table.record->tail_rows - 1];
    own_slot(state_, last.index());
    if (!table.plain) prepare_stamps(table, last);
    return table;
  }

  /// Holds alone every page of a chunk, and opens its table.
  WEFT_INLINE OpenTable& own_chunk(std::uint32_t chunk) {
    OpenTable* table = owner_of(chunk);
    return table != nullptr ? *table : own_shared_chunk(chunk);
  }

  /// Makes room for the entity's stamps, for each tracked type of the table.
  void prepare_stamps(const OpenTable& table, Entity entity);

  /// The chunk's table, if all its pages of that chunk are held alone.
  [[nodiscard]] WEFT_INLINE OpenTable* owner_of(std::uint32_t chunk) const noexcept {
    if (chunk >= owned_.size() || owned_[chunk].epoch != epoch_) [[unlikely]] {
      return nullptr;
    }
    if (owned_[chunk].table == nullptr) WEFT_UNREACHABLE();
    return owned_[chunk].table;
  }

  /// Removes a row, and fills the gap with the last. Column `i` goes to column `destinations[i]`
  /// of the next row of `to`, or is destroyed if that is `none` or `to` is null.
  void take_row(OpenTable& from, Location hole, const OpenTable* to,
                const std::uint32_t* destinations) noexcept;

  void carry_stamps(const Layout& layout, Entity entity, std::uint32_t from,
                    std::uint32_t to) noexcept;

  /// For when pages or lists may have become shared.
  void close_all() noexcept;
  /// For when the list of tables, or what is tracked, has changed: drops every `OpenTable`.
  void forget() noexcept;
  void compact();

  /// While set, a page that is replaced stays readable.
  RetiredPages* keeper = nullptr;

 private:
  struct OwnedChunk {
    std::uint64_t epoch = 0;
    OpenTable* table = nullptr;
  };

  OpenTable& handle(std::uint32_t index);
  void open(OpenTable& table);
  void point_at_tail(OpenTable& table) noexcept;
  OpenTable& own_shared_chunk(std::uint32_t chunk);
  void own_pages(const OpenTable& table, std::uint32_t chunk);
  void size_pages(const OpenTable& table, std::uint32_t chunk, std::uint32_t rows);
  void drop_pages(const OpenTable& table, std::uint32_t chunk) noexcept;
  void extend(OpenTable& table, std::size_t wanted);
  void append_chunk(OpenTable& table, std::uint32_t rows);
  void drop_empty_tail(OpenTable& table);

  State& state_;
  Vector<OpenTable*> handles_;       ///< By table index; null until needed.
  Vector<std::uint32_t> by_layout_;  ///< Table indices by layout id.
  std::uint32_t layouts_indexed_ = 0;
  Vector<OwnedChunk> owned_;
  std::uint64_t epoch_ = 1;
  OpenTable* first_open_ = nullptr;
  Table closed_{};
};

/// `Tables::take_row` for a plain table, in two steps. It declines unless the table has a last row
/// whose slot is held alone; the caller sees to the hole's pages and its entity's slot.
class PlainRemoval {
 public:
  WEFT_INLINE PlainRemoval(State& state, OpenTable& from, Location hole) noexcept
      : state_(state), from_(from), hole_(hole), rows_(from.record->tail_rows) {}

  /// Fills the hole's entity with the last, and gives whether it could.
  [[nodiscard]] WEFT_INLINE bool try_take_entity() const noexcept {
    if (rows_ == 0) [[unlikely]] {
      return false;
    }
    const Entity last = from_.entities[rows_ - 1];
    if (!state_.slots.is_mine(last.index() >> row_bits)) [[unlikely]] {
      return false;
    }
    slot_at(state_, last.index()).location = hole_;
    from_.record->tail_rows = rows_ - 1;
    entities_in(state_, chunk_of(hole_))[row_of(hole_)] = last;
    return true;
  }

  /// `targets`, unless null, has the column that each value moves to, or null.
  WEFT_INLINE Vacancy take_values(const OpenColumn* const* targets,
                                  std::size_t to_row) const noexcept {
    return from_.columns->shift(from_.columns, targets, chunk_of(hole_), row_of(hole_), rows_ - 1,
                                to_row);
  }

 private:
  State& state_;
  OpenTable& from_;
  Location hole_;
  std::uint32_t rows_;
};

}  // namespace weft::detail
