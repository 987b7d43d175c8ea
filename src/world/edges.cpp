#include "world/edges.hpp"

#include <algorithm>

#include "world/core.hpp"

namespace weft::detail {
namespace {

std::uint32_t column_of(const Layout& layout, const TypeRecord* type) noexcept {
  const auto found = std::ranges::find(layout.columns, type);
  return found == layout.columns.end() ? none
                                       : static_cast<std::uint32_t>(found - layout.columns.begin());
}

bool is_observed(const WorldCore& world, const Edge& edge) noexcept {
  return (edge.operation == Operation::spawn && world.fully_observed) ||
         std::ranges::any_of(edge.parts,
                             [](const Edge::Part& part) { return part.store->observed != 0; });
}

}  // namespace

void Edges::note_observers(const WorldCore& world) noexcept {
  last_add_ = last_remove_ = {};
  for (Edge* edge : buckets_) {
    for (; edge != nullptr; edge = edge->next_in_bucket) edge->observed = is_observed(world, *edge);
  }
}

void Edges::grow() {
  Vector<Edge*> buckets(std::max<std::size_t>(16, 2 * buckets_.size()), &pool_);
  mask_ = static_cast<std::uint32_t>(buckets.size() - 1);
  for (Edge* edge : buckets_) {
    while (edge != nullptr) {
      Edge* moved = std::exchange(edge, edge->next_in_bucket);
      Edge*& bucket = buckets[moved->hash & mask_];
      moved->next_in_bucket = std::exchange(bucket, moved);
    }
  }
  buckets_.swap(buckets);
}

Edge& Edges::make(WorldCore& world, Operation operation, const Bundle& bundle, std::uint32_t from) {
  if (2 * std::size_t{count_} >= buckets_.size()) grow();
  const Layout* source = from == none ? nullptr : tables_of(world.state)[from].layout;
  Vector<const TypeRecord*> types(&pool_);
  if (source != nullptr) types = source->types;

  Edge edge(pool_);
  for (const TypeInfo* info : std::span(bundle.types, bundle.size)) {
    if (operation != Operation::remove && !info->tag) check_shareable(world, *info);
    Store& store = world.store_for(*info);
    const bool present = source != nullptr && source->has(store.type->id);
    edge.parts.push_back({&store, none, present});
    if (operation == Operation::remove) {
      std::erase(types, store.type);
    } else if (!present && store.type->in_tables()) {
      types.push_back(store.type);
    }
  }
  edge.layout = &world.family().layout_of(types);
  for (Edge::Part& part : edge.parts) part.column = column_of(*edge.layout, part.store->type);
  for (std::size_t i = 0; source != nullptr && i < source->columns.size(); ++i) {
    const TypeRecord* type = source->columns[i];
    const bool named = std::ranges::any_of(
        edge.parts, [&](const Edge::Part& part) { return part.store->type == type; });
    edge.destinations.push_back(named ? none : column_of(*edge.layout, type));
  }
  edge.targets.resize(edge.destinations.size() + edge.parts.size());
  edge.bundle = &bundle;
  edge.operation = operation;
  edge.observed = is_observed(world, edge);
  edge.moves = edge.layout != source;
  edge.hash = hash(operation, bundle, from);

  Edge*& bucket = buckets_[edge.hash & mask_];
  edge.next_in_bucket = bucket;
  bucket = pool_.make<Edge>(std::move(edge));
  ++count_;
  return *bucket;
}

void Edges::clear() noexcept {
  last_add_ = last_remove_ = {};
  for (Edge* edge : buckets_) {
    while (edge != nullptr) pool_.unmake(std::exchange(edge, edge->next_in_bucket));
  }
  buckets_ = Vector<Edge*>(&pool_);
  count_ = 0;
}

}  // namespace weft::detail
