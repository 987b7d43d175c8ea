// Whole-world operations that need a query: counting, destroying and sorting.
#include <algorithm>
#include <numeric>

#include "query/rows.hpp"

namespace weft::detail {
namespace {

struct Ranked {
  std::uint64_t rank;
  std::uint32_t index;
  Location location;
};

/// Stable, least significant byte first; a byte in which all ranks agree is skipped.
void radix_sort(Vector<Ranked>& items, Vector<Ranked>& spare) {
  spare.resize(items.size());
  std::uint64_t differing = 0;
  for (const Ranked& item : items) differing |= item.rank ^ items[0].rank;
  for (unsigned shift = 0; shift < 64; shift += 8) {
    if ((differing >> shift & 0xff) == 0) continue;
    std::size_t starts[257] = {};
    for (const Ranked& item : items) ++starts[(item.rank >> shift & 0xff) + 1];
    std::partial_sum(std::begin(starts), std::end(starts), starts);
    for (const Ranked& item : items) spare[starts[item.rank >> shift & 0xff]++] = item;
    items.swap(spare);
  }
}

/// Stable, and safe even if `less` is no order at all, as with NaNs.
template <class Less>
void merge_sort(Vector<Ranked>& items, Vector<Ranked>& spare, const Less& less) {
  spare.resize(items.size());
  for (std::size_t width = 1; width < items.size(); width *= 2) {
    for (std::size_t first = 0; first < items.size(); first += 2 * width) {
      const Ranked* left = items.data() + first;
      const Ranked* middle = items.data() + std::min(first + width, items.size());
      const Ranked* end = items.data() + std::min(first + 2 * width, items.size());
      std::merge(left, middle, middle, end, spare.data() + first, less);
    }
    items.swap(spare);
  }
}

/// Appends the table's rows in their new order, unless it is the one that they have.
void order_table(WorldCore& world, const Table& table, const Store& store, const SortKeys& keys,
                 void* function, Vector<Location>& order) {
  const Element element{keys.lifetime, world.pool};
  std::byte* page = new_page(element, std::bit_ceil(table.rows()));
  const Finally free_keys([&] { release(page); });
  const auto key = [&](std::uint32_t index) { return page + index * element.size; };

  Vector<Ranked> items(world.pool);

  items.reserve(table.rows());
  for (std::uint32_t chunk = table.first_chunk; chunk != none;
       chunk = chunk_at(world.state, chunk).next) {
    for (std::uint32_t row = 0; row < rows_in(table, chunk); ++row) {
      const std::uint32_t index = header_of(page).count;
      keys.make(key(index), function, row_address(store.type->info, store.values.at(chunk), row));
      ++header_of(page).count;
      items.push_back(
          {keys.rank != nullptr ? keys.rank(key(index)) : 0, index, locate(chunk, row)});
    }
  }
  Vector<Ranked> spare(world.pool);
  if (keys.rank != nullptr) {
    radix_sort(items, spare);
  } else {
    merge_sort(items, spare, [&](const Ranked& a, const Ranked& b) {
      return keys.less(key(a.index), key(b.index));
    });
  }
  if (std::ranges::is_sorted(items, {}, &Ranked::index)) return;
  make_room(order, items.size());
  for (const Ranked& item : items) order.push_back(item.location);
}

}  // namespace

std::size_t count_matches(const Source& source, const Signature& signature) {
  Store* stores[max_terms];
  Pass pass = bind(source, signature, stores);
  std::size_t count = 0;
  if (signature.gathered) {
    for_each_batch(pass, [&](const Rows& rows) { count += rows.count; });
    return count;
  }
  for (const Table& table : tables_of(*source.state)) {
    if (table.rows() != 0 && matches(pass, *table.layout)) count += table.rows();
  }
  return count;
}

std::size_t destroy_matches(WorldHead& world, const Signature& signature) {
  WorldCore& core = admit_change(world, "destroy_all");
  Store* stores[max_terms];
  Pass pass = bind({&core.state, &core, Source::Mode::exclusive}, signature, stores);
  Vector<Entity> doomed(core.pool);
  for_each_batch(pass, [&](const Rows& rows) {
    for (const Entity* entity : std::span(rows.entities, rows.count)) doomed.push_back(*entity);
  });
  destroy_many(core, doomed);
  return doomed.size();
}

void fail_not_single(const Signature& signature, std::size_t count) {
  Message message;
  message.append("single() needs exactly one match, but the query");
  const char* separator = " of ";
  for (const Term& term : signature.terms()) {
    if (!term.demands()) continue;
    message.append(std::exchange(separator, ", "));
    message.append(*term.type);
  }
  fail(count == 0 ? ErrorKind::absent : ErrorKind::misuse, message.text(), " has ", count,
       "; check count() first, or use each");
}

void sort_rows(WorldHead& world, const TypeInfo& type, const SortKeys& keys, void* function) {
  WorldCore& core = admit_change(world, "sort");
  Store& store = core.store_for(type);
  Vector<Location> order(core.pool);
  {
    core.gate += gate_pass;
    ++store.readers;
    const Finally end_pass([&] {
      core.gate -= gate_pass;
      --store.readers;
    });
    for (const Table& table : tables_of(core.state)) {
      if (table.rows() > 1 && table.layout->has(store.type->id)) {
        order_table(core, table, store, keys, function, order);
      }
    }
  }
  reorder_rows(core, order);
}

}  // namespace weft::detail
