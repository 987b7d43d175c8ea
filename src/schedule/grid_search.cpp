#include <algorithm>

#include "schedule/grid_cells.hpp"
#include "weft/base/error.hpp"

namespace weft::detail {
namespace {

/// Whether distances near this radius can be squared as floats.
bool is_moderate(float radius) noexcept { return radius > 0x1p-50F && radius < 0x1p50F; }

template <class Real, std::size_t Dimensions>
WEFT_INLINE bool is_within(const Coordinates<Dimensions>& position, const float* centre,
                           Real radius) noexcept {
  const auto square = [&](std::size_t axis) {
    const Real offset = static_cast<Real>(position[axis]) - static_cast<Real>(centre[axis]);
    return offset * offset;
  };
  Real sum = square(0) + square(1);
  if constexpr (Dimensions == 3) sum += square(2);
  return sum <= radius * radius;
}

/// Appends without a branch, since whether an entry is near enough is a toss-up.
template <class Real, std::size_t Dimensions>
WEFT_INLINE std::uint32_t* scan(const GridIndex& index, std::uint32_t at, std::uint32_t end,
                                const float* centre, Real radius, std::uint32_t* found) noexcept {
  const std::size_t size = index.entry_size;
  for (const std::byte* entry = index.entries.as<std::byte>() + at * size; at < end;
       ++at, entry += size) {
    *found = at;
    found += is_within(position_in<Dimensions>(entry), centre, radius) ? 1 : 0;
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
  if (!try_few_runs()) start_walk();
}

/// The usual case: a few rows, whose entries fit in one batch.
template <std::size_t Dimensions>
WEFT_INLINE bool GridSearch<Dimensions>::try_few_runs() noexcept {
  const BucketMap<Dimensions> map(index_.table_bits);
  if (!map.disjoint(low_, high_) || !is_moderate(radius_)) return false;
  const auto* starts = index_.starts.as<const std::uint32_t>();
  const auto width = static_cast<std::size_t>(high_[0] - low_[0] + 1);
  const std::int64_t last_z = Dimensions == 3 ? high_[Dimensions - 1] : 0;
  std::uint32_t* next = found;
  for (std::int64_t z = Dimensions == 3 ? low_[Dimensions - 1] : 0; z <= last_z; ++z) {
    for (std::int64_t y = low_[1]; y <= high_[1]; ++y) {
      const std::int64_t cell[3] = {low_[0], y, z};
      const std::uint32_t* run = starts + map.bucket_of(cell);
      if (run[width] - run[0] > found + capacity - next) return false;
      next = scan<float, Dimensions>(index_, run[0], run[width], centre_, radius_, next);
    }
  }
  count = static_cast<std::uint32_t>(next - found);
  return true;
}

template <std::size_t Dimensions>
void GridSearch<Dimensions>::start_walk() noexcept {
  double cells = 1;
  for (std::size_t axis = 0; axis < Dimensions; ++axis) {
    cells *= static_cast<double>(high_[axis] - low_[axis] + 1);
    next_cell_[axis] = low_[axis];
  }
  whole_ = cells > index_.size;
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
  // Runs of one search may share buckets, so each keeps only the entries of its own stretch.
  const auto is_of_other_run = [&](std::uint32_t entry) {
    const Coordinates<Dimensions> position =
        position_in<Dimensions>(index_.entries.as<std::byte>() + entry * index_.entry_size);
    const auto cell = [&](std::size_t axis) {
      return cell_at(static_cast<double>(position[axis]) * index_.cells_per_unit);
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
    std::uint32_t* last =
        is_moderate(radius_) ? scan<float, Dimensions>(index_, at_, stop, centre_, radius_, first)
                             : scan<double, Dimensions>(index_, at_, stop, centre_, radius_, first);
    if (!whole_) last = std::remove_if(first, last, is_of_other_run);
    count = static_cast<std::uint32_t>(last - found);
    at_ = stop;
  }
  return count != 0;
}

template class GridSearch<2>;
template class GridSearch<3>;

}  // namespace weft::detail
