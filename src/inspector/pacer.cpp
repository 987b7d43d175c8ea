#include "inspector/pacer.hpp"

#include <algorithm>
#include <utility>

#include "weft/world/contents.hpp"

namespace weft::detail::inspector {
namespace {

/// Each of the two costs gets one part in this many of the time that passes.
constexpr int cost_share = 80;

/// What the next tick loses to a snapshot if it writes everything: copying at 4 GB/s, and more for
/// values that own memory.
std::chrono::nanoseconds estimate_cost(const State& state) noexcept {
  const auto cost_of = [](const TypeRecord& record, std::uint64_t count) {
    const TypeInfo& type = info_of(record);
    return type.tag ? 0 : count * type.lifetime.size / 4 + (type.lifetime.copy ? 50 * count : 0);
  };
  std::uint64_t cost = 10'000;
  for (const Table& table : std::span(state.tables.as<const Table>(), state.tables.size)) {
    for (const TypeRecord* type : types_in(table)) cost += 100 + cost_of(*type, table.rows());
  }
  for (const Store* store : std::span(state.stores, state.store_count)) {
    if (store == nullptr) continue;
    const bool sparse = info_of(*store->type).storage == Storage::sparse;
    cost += 100 + cost_of(*store->type, store->resource.size + (sparse ? store->count : 0));
  }
  return std::chrono::nanoseconds(cost);
}

}  // namespace

bool Pacer::can_afford_snapshot(Clock::time_point now) noexcept {
  if (now < paid_until_) return false;
  // A little may be saved up, so that uneven frames of a small game all get theirs.
  paid_until_ =
      std::max(paid_until_, now - std::chrono::milliseconds(100)) + cost_share * snapshot_cost_;
  return true;
}

void Pacer::note_snapshot(World& world) noexcept {
  snapshot_cost_ = estimate_cost(head_of(world).state);
  reserved_ = world.stats().bytes_reserved;
}

// Memory that is new to the process costs from twice to twenty times the copy, so it is measured.
void Pacer::note_tick(const World& world, Clock::time_point start, Clock::time_point end) noexcept {
  constexpr std::size_t much = std::size_t{4} << 20;
  if (reserved_ == 0) {
    usual_tick_ = end - start;
  } else if (world.stats().bytes_reserved > std::exchange(reserved_, 0) + much) {
    memory_paid_until_ =
        std::max(memory_paid_until_, end) + cost_share * (end - start - usual_tick_);
  }
}

}  // namespace weft::detail::inspector
