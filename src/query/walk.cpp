#include "query/walk.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "query/descent.hpp"
#include "storage/sparse.hpp"

namespace weft::detail {
namespace {

/// Sorting a set's members pays when they are this many times fewer than the rows.
constexpr std::uint64_t rarity = 24;

/// The tables that each signature matches. Tables are only appended within one epoch.
class QueryCache final : public Attachment {
 public:
  struct Match {
    explicit Match(Pool& pool) : tables(&pool), descent(&pool) {}

    std::uint64_t epoch = 0;
    std::uint64_t serial = 0;
    std::uint32_t scanned = 0;
    Vector<std::uint32_t> tables;
    Descent descent;
    std::uint64_t arrangement = 0;  ///< Of the world, when the descent was ordered.
  };

  explicit QueryCache(Pool& pool) : matches_(&pool) {}
  void dispose(Pool& pool) noexcept override { pool.unmake(this); }

  Match& match_for(const WorldCore& world, const Pass& pass) {
    Match& match = matches_.try_emplace(pass.signature, *world.pool).first->second;
    if (std::exchange(match.serial, pass.signature->serial) != pass.signature->serial) {
      match.epoch = match.arrangement = 0;
    }
    if (std::exchange(match.epoch, world.table_epoch) != world.table_epoch) {
      match.scanned = 0;
      match.tables.clear();
    }
    for (; match.scanned < world.state.tables.size; ++match.scanned) {
      if (matches(pass, *tables_of(world.state)[match.scanned].layout)) {
        match.tables.push_back(match.scanned);
      }
    }
    return match;
  }

 private:
  std::pmr::unordered_map<const Signature*, Match> matches_;
};

struct Demands {
  bool hopeless = false;
  bool tables = false;
  const Store* smallest = nullptr;
};

Demands demands_of(const Pass& pass) noexcept {
  Demands demands{.tables = pass.signature->descends()};
  for (std::uint32_t i = 0; i < pass.signature->size; ++i) {
    const Term& term = pass.signature->data[i];
    const Store* store = pass.stores[i];
    // Any table term puts the pass in table order, even one that demands nothing.
    demands.tables = demands.tables || (term.of_row() && term.storage == Storage::table);
    if (!term.demands()) continue;
    if (store == nullptr) return {true};
    if (term.storage == Storage::table) continue;
    if (store->count == 0) return {true};
    // Unversioned data never decides the order while versioned data can.
    const auto rank = [](const Store* set) {
      return std::pair(!set->type->versioned(), set->count);
    };
    if (demands.smallest == nullptr || rank(store) < rank(demands.smallest))
      demands.smallest = store;
  }
  return demands;
}

std::size_t picks_size(const Walk& walk) noexcept {
  return std::bit_ceil(std::size_t{walk.pick_capacity} * sizeof(Span));
}

/// A reader must not wait for the pool's lock.
std::pmr::memory_resource& picks_memory(const Pass& pass) noexcept {
  Pool& pool = pass.source.state->family->pool;
  return pass.source.world == nullptr ? pool.upstream() : pool;
}

void pick_members(const Pass& pass, const Store& set, Walk& walk) {
  const State& state = *pass.source.state;
  walk.pick_capacity = set.count;
  walk.picks =
      static_cast<Span*>(try_allocate(picks_memory(pass), picks_size(walk), alignof(Span)));
  if (walk.picks == nullptr) {
    if (pass.signature->descends()) fail_out_of_memory(picks_size(walk));
    return;  // The tables give the same rows in the same blocks.
  }
  walk.end = 0;
  for (std::uint32_t i = 0; i < set.count; ++i) {
    const Location location = slot_at(state, dense_owner(set, i).index()).location;
    if (matches(pass, *table_at(state, location).layout)) {
      walk.picks[walk.end++] = {location, 1, position_at(state, location)};
    }
  }
  std::sort(walk.picks, walk.picks + walk.end,
            [](const Span& a, const Span& b) { return a.position < b.position; });
}

void pick_if_rare(const Pass& pass, const Store* set, Walk& walk) {
  if (set == nullptr) return;
  const std::uint64_t threshold = set->count * rarity;
  std::uint64_t rows = 0;
  for (Walk trial = walk; rows <= threshold;) {
    const Span span = next_span(pass, trial);
    if (span.rows == 0) return;
    rows += span.rows;
  }
  pick_members(pass, *set, walk);
}

/// Turns a walk over tables into one that visits parents first. `match` may be null.
void descend(Pass& pass, const Store* rare, QueryCache::Match* match, Walk& walk) {
  Descent* descent = match != nullptr ? &match->descent
                                      : std::pmr::polymorphic_allocator<>(&picks_memory(pass))
                                            .new_object<Descent>(&picks_memory(pass));
  Walk rows = std::exchange(walk, {.descent = descent, .owns_descent = match == nullptr});
  const Finally end([&] { end_walk(pass, rows); });
  if (match == nullptr || match->arrangement != writable_world(pass)->arrangement()) {
    pick_if_rare(pass, rare, rows);
    descent->order(*pass.source.state, [&] { return next_span(pass, rows); });
    if (match != nullptr) match->arrangement = writable_world(pass)->arrangement();
  }
  walk.end = static_cast<std::uint32_t>(descent->runs().size());
  pass.visits = descent->visits();
}

}  // namespace

void begin_walk(Pass& pass, Walk& walk) {
  walk = {};
  pass.driver = nullptr;
  pass.visits = nullptr;
  const Demands demands = demands_of(pass);
  if (demands.hopeless) return;
  if (demands.smallest != nullptr && !demands.tables) {
    pass.driver = demands.smallest;
    walk.end = pass.driver->count;
    return;
  }
  walk.end = pass.source.state->tables.size;
  QueryCache::Match* match = nullptr;
  if (WorldCore* world = writable_world(pass)) {
    match = &attached<QueryCache>(*world, world->query_cache).match_for(*world, pass);
    walk.tables = match->tables.data();
    walk.end = static_cast<std::uint32_t>(match->tables.size());
  }
  if (pass.signature->descends()) {
    descend(pass, demands.smallest, match, walk);
  } else {
    pick_if_rare(pass, demands.smallest, walk);
  }
}

void end_walk(const Pass& pass, Walk& walk) noexcept {
  if (walk.picks != nullptr)
    picks_memory(pass).deallocate(walk.picks, picks_size(walk), alignof(Span));
  if (walk.owns_descent) {
    std::pmr::polymorphic_allocator<>(&picks_memory(pass)).delete_object(walk.descent);
  }
  walk = {};
}

Span next_span(const Pass& pass, Walk& walk) noexcept {
  if (walk.descent != nullptr) {
    return walk.next == walk.end ? Span{} : walk.descent->runs()[walk.next++];
  }
  if (walk.picks != nullptr) return walk.next == walk.end ? Span{} : walk.picks[walk.next++];
  if (pass.driver != nullptr) {
    const std::uint32_t rows = std::min(walk.end - walk.next, 1U << pass.driver->type->dense_shift);
    const std::uint32_t first = std::exchange(walk.next, walk.next + rows);
    return {first, rows, first};
  }
  const State& state = *pass.source.state;
  for (;;) {
    while (walk.chunk == none) {
      if (walk.next == walk.end) return {};
      const std::uint32_t index = walk.tables != nullptr ? walk.tables[walk.next] : walk.next;
      const Table& table = tables_of(state)[index];
      ++walk.next;
      if (table.rows() != 0 && (walk.tables != nullptr || matches(pass, *table.layout))) {
        walk.chunk = table.first_chunk;
      }
    }
    const Location first = locate(walk.chunk, 0);
    const std::uint32_t rows = rows_in(table_at(state, first), walk.chunk);
    walk.chunk = chunk_at(state, walk.chunk).next;
    if (rows != 0) return {first, rows, position_at(state, first)};
  }
}

}  // namespace weft::detail
