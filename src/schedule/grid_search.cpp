#include <algorithm>

#include "schedule/grid_cells.hpp"
#include "schedule/grid_sieve.hpp"
#include "weft/base/error.hpp"

namespace weft::detail {
namespace {

/// Whether distances near this radius can be squared as floats.
bool is_moderate(float radius) noexcept { return radius > 0x1p-50F && radius < 0x1p50F; }

/// The usual case: a few rows, whose entries fit in one batch. Gives the end of what it found, or
/// null in any other case.
template <std::size_t Dimensions>
WEFT_INLINE std::uint32_t* search_few_rows(const GridIndex& index, const std::int64_t* low,
                                           const std::int64_t* high, const float* centre,
                                           float radius, std::uint32_t* found) noexcept {
  const BucketMap<Dimensions> map(index.table_bits);
  if (!map.disjoint(low, high) || !is_moderate(radius)) return nullptr;
  const Sieve<Dimensions> sieve(index, centre, radius);
  const std::uint32_t* limit = found + GridSearch<Dimensions>::capacity;
  const auto* starts = index.starts.as<const std::uint32_t>();
  const auto width = static_cast<std::size_t>(high[0] - low[0] + 1);
  const std::int64_t last_z = Dimensions == 3 ? high[Dimensions - 1] : 0;
  for (std::int64_t z = Dimensions == 3 ? low[Dimensions - 1] : 0; z <= last_z; ++z) {
    for (std::int64_t y = low[1]; y <= high[1]; ++y) {
      const std::int64_t cell[3] = {low[0], y, z};
      const std::uint32_t* run = starts + map.bucket_of(cell);
      if (run[width] - run[0] > static_cast<std::size_t>(limit - found)) return nullptr;
      found = sieve.sift(run[0], run[width], found);
    }
  }
  return found;
}

}  // namespace

void check_radius(float radius) {
  if (!(radius >= 0)) raise(ErrorKind::misuse, "a grid's radius cannot be negative or NaN");
}

template <std::size_t Dimensions>
GridSearch<Dimensions>::GridSearch(const GridIndex& index, const float* centre, float radius)
    : index_(index), radius_(radius) {
  if (!(radius >= 0)) check_radius(radius);
  if (index.size == 0) return;
  // A little more than the radius, for entries that are within it only after rounding.
  const double reach = static_cast<double>(radius) * (1 + 0x1p-20);
  for (std::size_t axis = 0; axis < Dimensions; ++axis) {
    if (!is_finite(centre[axis])) return;
    centre_[axis] = centre[axis];
    low_[axis] = cell_at((static_cast<double>(centre[axis]) - reach) * index.cells_per_unit);
    high_[axis] = cell_at((static_cast<double>(centre[axis]) + reach) * index.cells_per_unit);
  }
  if (const std::uint32_t* end =
          search_few_rows<Dimensions>(index, low_, high_, centre, radius, found)) {
    count = static_cast<std::uint32_t>(end - found);
  } else {
    start_walk();
  }
}

template <std::size_t Dimensions>
void GridSearch<Dimensions>::start_walk() noexcept {
  double cells = 1;
  for (std::size_t axis = 0; axis < Dimensions; ++axis) {
    cells *= static_cast<double>(high_[axis] - low_[axis] + 1);
    next_cell_[axis] = low_[axis];
  }
  // The order of all entries depends on their number, which differs between the parts of a world.
  whole_ = cells > std::max(index_.size, index_.part != nullptr ? 1U << 20 : 0);
  at_ = 0;
  end_ = whole_ ? index_.size : 0;
  more_ = true;
  refill();
}

template <std::size_t Dimensions>
bool GridSearch<Dimensions>::open_run() noexcept {
  if (whole_ || next_cell_[Dimensions - 1] > high_[Dimensions - 1]) return false;
  const BucketMap<Dimensions> map(index_.table_bits);
  std::copy_n(next_cell_, Dimensions, run_cell_);
  const std::int64_t last = std::min(high_[0], map.last_in_stretch(run_cell_[0]));
  const std::uint32_t* run = index_.starts.as<const std::uint32_t>() + map.bucket_of(run_cell_);
  at_ = run[0];
  end_ = run[last - run_cell_[0] + 1];
  next_cell_[0] = last + 1;
  for (std::size_t axis = 0; axis + 1 < Dimensions && next_cell_[axis] > high_[axis]; ++axis) {
    next_cell_[axis] = low_[axis];
    ++next_cell_[axis + 1];
  }
  return true;
}

template <std::size_t Dimensions>
bool GridSearch<Dimensions>::refill() noexcept {
  const BucketMap<Dimensions> map(index_.table_bits);
  const Sieve<Dimensions> sieve(index_, centre_, radius_);
  // Runs of one search may share buckets, so each keeps only the entries of its own stretch.
  const auto is_of_other_run = [&](std::uint32_t entry) {
    const auto cell = [&](std::size_t axis) {
      return cell_at(static_cast<double>(index_.axes[axis].as<float>()[entry]) *
                     index_.cells_per_unit);
    };
    bool other = map.stretch_of(cell(0)) != map.stretch_of(run_cell_[0]);
    for (std::size_t axis = 1; axis < Dimensions; ++axis) other |= cell(axis) != run_cell_[axis];
    return other;
  };
  for (count = 0; count < capacity / 2;) {
    if (at_ == end_ && !open_run()) {
      more_ = false;
      break;
    }
    const std::uint32_t stop = at_ + std::min(end_ - at_, capacity - count);
    std::uint32_t* first = found + count;
    std::uint32_t* last = is_moderate(radius_)
                              ? sieve.sift(at_, stop, first)
                              : sieve.template sift_singly<double>(at_, stop, first);
    if (!whole_) last = std::remove_if(first, last, is_of_other_run);
    count = static_cast<std::uint32_t>(last - found);
    at_ = stop;
  }
  return count != 0;
}

template class GridSearch<2>;
template class GridSearch<3>;

}  // namespace weft::detail
