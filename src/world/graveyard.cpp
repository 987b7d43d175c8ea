#include "world/graveyard.hpp"

#include <algorithm>

#include "storage/sparse.hpp"

namespace weft::detail {

void Graveyard::note_added(Store& store, Entity entity) noexcept {
  entries_.push_back({&store, entity, Kind::added});
}

void Graveyard::bury(Store& store, Entity entity) noexcept {
  entries_.push_back({&store, entity, Kind::buried});
  store.type->element.move(
      entries_.back().box,
      dense_value(store, store.values, sparse_position(store, entity.index()) - 1));
}

void Graveyard::bury_resource(Store& store) noexcept {
  entries_.push_back({&store, {}, Kind::buried, std::exchange(store.resource, {})});
}

Vector<Graveyard::Reversal> Graveyard::reversals() const {
  Vector<Reversal> found(entries_.get_allocator());
  for (const Entry& entry : entries_) {
    if (entry.entity)
      found.push_back({entry.entity, entry.store, entry.kind == Kind::buried, found.size()});
  }
  // The first entry for a component tells whether it was there before.
  const auto key = [](const Reversal& reversal) {
    return std::pair(reversal.entity, reversal.store->type->id);
  };
  std::ranges::sort(found, {}, [&](const Reversal& one) { return std::pair(key(one), one.order); });
  found.erase(std::ranges::unique(found, {}, key).begin(), found.end());
  return found;
}

// One at a time, since a destructor may set a resource.
void Graveyard::commit() noexcept {
  for (std::size_t i = 0; i < entries_.size(); ++i) {  // NOLINT(*-loop-convert)
    Entry entry = entries_[i];
    clear(entry.resource);
    if (entry.entity && entry.kind == Kind::buried)
      destroy_at(entry.store->type->element, entry.box);
  }
  entries_.clear();
}

// A set's pages are never shared, and do not shrink while there is anything to put back.
void Graveyard::undo() noexcept {
  while (!entries_.empty()) {
    Entry entry = entries_.back();
    entries_.pop_back();
    Store& store = *entry.store;
    if (!entry.entity) {
      // A system whose first state is taken back starts again.
      store.system.initialised = store.system.initialised && entry.resource.page != nullptr;
      std::swap(store.resource, entry.resource);
      clear(entry.resource);
    } else if (entry.kind == Kind::added) {
      sparse_erase(store, entry.entity);
    } else {
      sparse_insert(store, entry.entity, entry.box);
    }
  }
}

}  // namespace weft::detail
