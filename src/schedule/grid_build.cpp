// Rebuilding a grid: a pass makes the entries, and a stable counting sort orders them.
#include <algorithm>
#include <new>
#include <span>
#include <utility>

#include "base/processor.hpp"
#include "query/pass.hpp"
#include "schedule/grid_cells.hpp"
#include "weft/world/world.hpp"

namespace weft::detail {
namespace {

/// The fewest entries that are worth a task.
constexpr std::uint32_t entries_per_task = 2048;

double cells_per_unit_of(float cell_size) {
  if (!(cell_size > 0) || !is_finite(cell_size)) {
    raise(ErrorKind::misuse, "a grid's cell size must be positive and finite");
  }
  return 1 / static_cast<double>(cell_size);
}

/// Fills `unsorted` in the order of a pass, and gives the number of entries.
std::uint32_t take_in(GridIndex& index, const Source& source, Executor* executor,
                      const Signature& signature, Kernel kernel) {
  struct InOrder final : Executor {
    [[nodiscard]] std::size_t concurrency() const override { return 1; }
    void run(std::size_t count, Task task) override {
      for (std::size_t i = 0; i < count; ++i) task(i);
    }
  } in_order;

  std::uint32_t count = 0;
  std::uint32_t* table_starts = nullptr;
  if (signature.gathered) {
    count = static_cast<std::uint32_t>(count_matches(source, signature));
  } else {
    Store* stores[max_terms];
    const Pass pass = bind(source, signature, stores);
    index.counts.fit(source.state->tables.size * sizeof(std::uint32_t));
    std::uint32_t* start = table_starts = index.counts.as<std::uint32_t>();
    for (const Table& table : tables_of(*source.state)) {
      *start++ = count;
      if (table.rows() != 0 && matches(pass, *table.layout)) count += table.rows();
    }
  }
  index.unsorted.fit(count * index.entry_size);
  GridIntake intake(index.unsorted.as<void>(), table_starts);
  const bool shared = executor != nullptr && !signature.gathered && count >= 2 * entries_per_task;
  if (count != 0)
    run_pass(source, signature, shared ? *executor : in_order, {kernel, kernel}, &intake);
  return count;
}

/// Slices of the input are first dealt into partitions, which are ranges of buckets small enough
/// for a cache. Each partition is then sorted alone. Both steps are stable, so the result does not
/// depend on the number of slices.
template <std::size_t Dimensions>
class Sorter {
 public:
  Sorter(GridIndex& index, std::uint32_t count, Executor* executor)
      : index_(index),
        executor_(executor),
        count_(count),
        map_(index.table_bits),
        partition_bits_(std::max(index.table_bits, 16U) - 7),
        partitions_(((map_.count() - 1) >> partition_bits_) + 1) {
    const std::size_t threads = executor == nullptr ? 1 : executor->concurrency();
    if (threads > 1) {
      slices_ = std::clamp<std::size_t>(count / entries_per_task, 1,
                                        std::min(4 * std::min(threads, most_slices), most_slices));
    }
    index.entries.fit(count * index.entry_size);
    for (GridBuffer& axis : std::span(index.axes, Dimensions)) {
      axis.fit((count + grid_lanes) * sizeof(float));
    }
    index.starts.fit((map_.count() + std::size_t{1}) * sizeof(std::uint32_t));
    index.buckets.fit(count * sizeof(std::uint32_t));
    index.partitioned.fit(count * sizeof(Item));
    if (index.part != nullptr) index.ids.fit(count * sizeof(std::uint64_t));
    index.counts.fit(slices_ * most_partitions * sizeof(std::uint32_t));
  }

  /// Gives the number of entries kept.
  std::uint32_t sort() {
    run(slices_, [this](std::size_t slice) { find_buckets(slice); });
    if (index_.part != nullptr) run(slices_, [this](std::size_t slice) { find_ids(slice); });
    std::uint32_t kept = 0;
    for (std::uint32_t partition = 0; partition < partitions_; ++partition) {
      partition_starts_[partition] = kept;
      for (std::size_t slice = 0; slice < slices_; ++slice) {
        kept += std::exchange(counts_of(slice)[partition], kept);
      }
    }
    partition_starts_[partitions_] = kept;
    index_.starts.as<std::uint32_t>()[0] = 0;
    for (const GridBuffer& axis : std::span(index_.axes, Dimensions)) {
      std::fill_n(axis.as<float>() + kept, grid_lanes, 0.0F);
    }
    run(slices_, [this](std::size_t slice) { deal(slice); });
    run(partitions_, [this](std::size_t partition) { sort_partition(partition); });
    return kept;
  }

 private:
  struct Item {
    std::uint32_t bucket;
    std::uint32_t entry;
  };

  static constexpr std::size_t most_partitions = 144;
  static constexpr std::size_t most_slices = 256;
  static constexpr std::uint32_t left_out = UINT32_MAX;

  template <class Work>
  void run(std::size_t tasks, const Work& work) const {
    if (slices_ == 1) {
      for (std::size_t task = 0; task < tasks; ++task) work(task);
      return;
    }
    executor_->run(tasks, [&, mode = FloatMode::current()](std::size_t task) {
      const FloatModeScope adopt(mode);
      work(task);
    });
  }

  [[nodiscard]] std::uint32_t first_of(std::size_t slice) const noexcept {
    return static_cast<std::uint32_t>(std::uint64_t{count_} * slice / slices_);
  }
  [[nodiscard]] std::uint32_t* counts_of(std::size_t slice) const noexcept {
    return index_.counts.as<std::uint32_t>() + slice * most_partitions;
  }

  void find_buckets(std::size_t slice) const noexcept {
    const BucketMap<Dimensions> map = map_;
    const std::uint32_t bits = partition_bits_;
    auto* buckets = index_.buckets.as<std::uint32_t>();
    std::uint32_t* counts = counts_of(slice);
    std::fill_n(counts, partitions_, 0);
    for (std::uint32_t i = first_of(slice), end = first_of(slice + 1); i < end; ++i) {
      const Coordinates<Dimensions> position =
          position_in<Dimensions>(index_.unsorted.as<std::byte>() + i * index_.entry_size);
      std::int64_t cell[Dimensions];
      bool finite = true;
      for (std::size_t axis = 0; axis < Dimensions; ++axis) {
        finite &= is_finite(position[axis]);
        cell[axis] = cell_at(static_cast<double>(position[axis]) * index_.cells_per_unit);
      }
      buckets[i] = finite ? map.bucket_of(cell) : left_out;
      if (finite) ++counts[buckets[i] >> bits];
    }
  }

  void deal(std::size_t slice) const noexcept {
    const std::uint32_t bits = partition_bits_;
    const auto* buckets = index_.buckets.as<const std::uint32_t>();
    auto* items = index_.partitioned.as<Item>();
    std::uint32_t* places = counts_of(slice);
    for (std::uint32_t i = first_of(slice), end = first_of(slice + 1); i < end; ++i) {
      if (buckets[i] != left_out) items[places[buckets[i] >> bits]++] = {buckets[i], i};
    }
  }

  void sort_partition(std::size_t partition) const noexcept {
    const std::uint32_t first = partition_starts_[partition];
    const std::span<const Item> items(index_.partitioned.as<const Item>() + first,
                                      partition_starts_[partition + 1] - first);
    // A bucket's count becomes its start, and then its end, which is the start of the next.
    std::uint32_t* ends = index_.starts.as<std::uint32_t>() + 1;
    const std::span<std::uint32_t> own(
        ends + (partition << partition_bits_),
        ends + std::min<std::size_t>((partition + 1) << partition_bits_, map_.count()));
    std::ranges::fill(own, 0U);
    for (const Item& item : items) ++ends[item.bucket];
    std::uint32_t start = first;
    for (std::uint32_t& end : own) start += std::exchange(end, start);

    // `buckets` has served its purpose. Ordering indices first lets the copy write in sequence.
    auto* order = index_.buckets.as<std::uint32_t>();
    for (const Item& item : items) order[ends[item.bucket]++] = item.entry;
    if (index_.part != nullptr) order_by_ids(own, first);
    copy_entries({order + first, items.size()}, first);
  }

  void order_by_ids(std::span<const std::uint32_t> ends, std::uint32_t first) const noexcept {
    auto* order = index_.buckets.as<std::uint32_t>();
    const auto* ids = index_.ids.as<const std::uint64_t>();
    for (const std::uint32_t end : ends) {
      std::sort(order + first, order + end,
                [ids](std::uint32_t a, std::uint32_t b) { return ids[a] < ids[b]; });
      first = end;
    }
  }

  void find_ids(std::size_t slice) const noexcept {
    constexpr std::uint32_t ahead = 16;
    const auto entity = [&](std::uint32_t i) {
      return *reinterpret_cast<const Entity*>(index_.unsorted.as<std::byte>() +
                                              i * index_.entry_size);
    };
    for (std::uint32_t i = first_of(slice), end = first_of(slice + 1); i < end; ++i) {
      if (end - i > ahead) WEFT_PREFETCH(&slot_at(index_.part->state, entity(i + ahead).index()));
      index_.ids.as<std::uint64_t>()[i] = global_id(*index_.part, entity(i));
    }
  }

  void copy_entries(std::span<const std::uint32_t> order, std::size_t first) const noexcept {
    constexpr std::size_t ahead = 16;
    constexpr std::size_t word = alignof(Entity);
    const std::size_t size = index_.entry_size;
    const auto* from = index_.unsorted.as<const std::byte>();
    std::byte* to = index_.entries.as<std::byte>() + first * size;
    float* axes[Dimensions];
    for (std::size_t axis = 0; axis < Dimensions; ++axis) {
      axes[axis] = index_.axes[axis].as<float>() + first;
    }
    for (std::size_t i = 0; i < order.size(); ++i, to += size) {
      if (i + ahead < order.size()) WEFT_PREFETCH(from + order[i + ahead] * size);
      const std::byte* entry = from + order[i] * size;
      const Coordinates<Dimensions> position = position_in<Dimensions>(entry);
      for (std::size_t axis = 0; axis < Dimensions; ++axis) axes[axis][i] = position[axis];
      if (size <= 4 * word) {
        std::memcpy(to, entry, 2 * word);
        std::memcpy(to + size - 2 * word, entry + size - 2 * word, 2 * word);
      } else {
        std::memcpy(to, entry, size);
      }
    }
  }

  GridIndex& index_;
  Executor* executor_;
  std::uint32_t count_;
  BucketMap<Dimensions> map_;
  std::uint32_t partition_bits_;
  std::uint32_t partitions_;
  std::size_t slices_ = 1;
  std::uint32_t partition_starts_[most_partitions + 1];
};

}  // namespace

GridBuffer::~GridBuffer() { ::operator delete(data_, std::align_val_t{alignment}); }

void GridBuffer::fit(std::size_t bytes) {
  constexpr std::size_t not_worth_returning = 256 * 1024;
  if (bytes <= capacity_ && capacity_ <= std::max(4 * bytes, not_worth_returning)) return;
  ::operator delete(std::exchange(data_, nullptr), std::align_val_t{alignment});
  capacity_ = 0;
  const std::size_t wanted = bytes + bytes / 4 + alignment;
  data_ = ::operator new(wanted, std::align_val_t{alignment}, std::nothrow);
  if (data_ == nullptr) raise(ErrorKind::memory, "there is not enough memory to rebuild a grid");
  capacity_ = wanted;
}

std::size_t GridIntake::place(const Word* segment) noexcept {
  if (table_starts_ == nullptr) {
    return std::exchange(taken_, taken_ + static_cast<std::size_t>(segment[0].number));
  }
  const std::uint64_t position = segment[1].number;
  return table_starts_[position >> 32] + static_cast<std::uint32_t>(position);
}

void GridIndex::rebuild(const World& world, Executor* executor, float cell_size,
                        const Signature& signature, Kernel kernel) {
  size = 0;
  cells_per_unit = cells_per_unit_of(cell_size);
  WorldHead& head = head_of(const_cast<World&>(world));
  part = head.partition != nullptr ? &head : nullptr;
  const std::uint32_t count =
      take_in(*this, {&head.state, &head, Source::Mode::shared}, executor, signature, kernel);
  table_bits = std::clamp(static_cast<std::uint32_t>(std::bit_width(count + count / 4)), 10U, 31U);
  size = dimensions == 2 ? Sorter<2>(*this, count, executor).sort()
                         : Sorter<3>(*this, count, executor).sort();
}

std::size_t GridIndex::bytes() const noexcept {
  return entries.capacity() + starts.capacity() + unsorted.capacity() + buckets.capacity() +
         partitioned.capacity() + counts.capacity() + axes[0].capacity() + axes[1].capacity() +
         axes[2].capacity() + ids.capacity();
}

std::uint64_t cell_order(const float* position, std::size_t dimensions, float cell_size) {
  const double cells_per_unit = cells_per_unit_of(cell_size);
  const std::size_t bits = 64 / dimensions;
  const std::int64_t half = std::int64_t{1} << (bits - 1);
  std::uint64_t key = 0;
  for (std::size_t axis = dimensions; axis-- > 0;) {
    if (!is_finite(position[axis])) return UINT64_MAX;
    const std::int64_t cell = cell_at(static_cast<double>(position[axis]) * cells_per_unit);
    key = key << bits | static_cast<std::uint64_t>(std::clamp(cell, -half, half - 1) + half);
  }
  return key;
}

}  // namespace weft::detail
