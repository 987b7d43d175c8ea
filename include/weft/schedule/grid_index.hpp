// The part of a grid that does not depend on its types.
//
// Entries are sorted by bucket. A row of cells along x takes consecutive buckets, from a place that
// is a hash of the row. So a search reads one run of entries for each row that it touches, and the
// table's size depends on the number of entries alone.
#pragma once

#include <cstddef>
#include <cstdint>

#include "weft/query/signature.hpp"

namespace weft::detail {

/// Uninitialised memory that follows the size asked of it, with room to spare.
class GridBuffer {
 public:
  static constexpr std::size_t alignment = 64;

  GridBuffer() noexcept = default;
  GridBuffer(const GridBuffer&) = delete;
  GridBuffer& operator=(const GridBuffer&) = delete;
  ~GridBuffer();

  /// The contents are lost.
  void fit(std::size_t bytes);

  template <class T>
  [[nodiscard]] T* as() const noexcept {
    return static_cast<T*>(data_);
  }
  [[nodiscard]] std::size_t capacity() const noexcept { return capacity_; }

 private:
  void* data_ = nullptr;
  std::size_t capacity_ = 0;
};

/// Tells the kernel of a rebuild where its entries go.
class GridIntake {
 public:
  /// With no `table_starts`, segments must come in order.
  GridIntake(void* entries, const std::uint32_t* table_starts) noexcept
      : entries_(entries), table_starts_(table_starts) {}

  [[nodiscard]] void* entries() const noexcept { return entries_; }
  /// The index of the entry for a segment's first row.
  std::size_t place(const Word* segment) noexcept;

 private:
  void* entries_;
  const std::uint32_t* table_starts_;
  std::size_t taken_ = 0;
};

/// A search looks at this many entries at a time, so arrays have this many to spare.
inline constexpr std::uint32_t grid_lanes = 8;

/// An entry is trivially copyable, and starts with an `Entity` and then its coordinates.
struct GridIndex {
  GridIndex(std::size_t axis_count, std::size_t bytes_each) noexcept
      : dimensions(axis_count), entry_size(bytes_each) {}

  /// `kernel` is given a `GridIntake`. `executor` may be null.
  void rebuild(const World& world, Executor* executor, float cell_size, const Signature& signature,
               Kernel kernel);
  [[nodiscard]] std::size_t bytes() const noexcept;

  std::size_t dimensions;
  std::size_t entry_size;
  std::uint32_t size = 0;
  std::uint32_t table_bits = 0;
  double cells_per_unit = 1;
  /// Set if the world has a partition. Results are then ordered by cells and global ids alone.
  const WorldHead* part = nullptr;
  GridBuffer entries;
  GridBuffer axes[3];  ///< The entries' coordinates again, for vector instructions to compare.
  GridBuffer starts;   ///< The first entry of each bucket, and then `size`.

  // Used only during a rebuild.
  GridBuffer unsorted;
  GridBuffer buckets;
  GridBuffer partitioned;
  GridBuffer counts;
  GridBuffer ids;
};

/// Finds the entries within a radius, a batch at a time.
template <std::size_t Dimensions>
class GridSearch {
 public:
  static constexpr std::uint32_t capacity = 256;

  /// Finds the first batch, which may be empty.
  GridSearch(const GridIndex& index, const float* centre, float radius);

  /// False if there are no more batches.
  WEFT_INLINE bool next() noexcept { return more_ && refill(); }

  std::uint32_t count = 0;
  std::uint32_t found[capacity + grid_lanes];

 private:
  void start_walk() noexcept;
  bool open_run() noexcept;
  bool refill() noexcept;

  const GridIndex& index_;
  float centre_[Dimensions];
  float radius_;
  std::int64_t low_[Dimensions];
  std::int64_t high_[Dimensions];
  std::int64_t run_cell_[Dimensions];   ///< The first cell of the run being read.
  std::int64_t next_cell_[Dimensions];  ///< The first cell of the run after it.
  std::uint32_t at_;
  std::uint32_t end_;
  bool whole_;  ///< The one run is every entry.
  bool more_ = false;
};

extern template class GridSearch<2>;
extern template class GridSearch<3>;

void check_radius(float radius);
std::uint64_t cell_order(const float* position, std::size_t dimensions, float cell_size);

}  // namespace weft::detail
