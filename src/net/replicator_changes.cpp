// What has changed since the last frame, for all clients and for each.
#include <algorithm>

#include "net/keys.hpp"
#include "net/replicator.hpp"
#include "weft/world/diff.hpp"

namespace weft::detail::net {

void Replicator::take_frame() {
  const Snapshot before = std::exchange(now_, world_.snapshot());
  const State& state = state_of(now_);
  ++frame_;
  std::vector<Key> keys;
  stores_.clear();
  if (!catalogue_.components.empty()) {
    alive_.resize(std::max(alive_.size(), (std::size_t{state.slot_count} + 8) / 8 * 8));
    const Diff entities = diff<Entity>(before, now_);
    for (const Entity gone : entities.removed) alive_[gone.index()] = 0;
    for (const Entity born : entities.added) alive_[born.index()] = 1;
    for (const auto* list : {&entities.removed, &entities.added}) {
      for (const Entity entity : *list) keys.push_back(key_of(entity.index(), part_whole));
    }
    find_parents(state_of(before), keys);
  }
  for (const Listed<Watched>& component : catalogue_.components) {
    const auto part = static_cast<std::uint32_t>(first_component + stores_.size());
    stores_.push_back(find_store(state, *component.type));
    if (!before) continue;
    const Diff found = detail::diff(state_of(before), state, component);
    for (const auto* list : {&found.added, &found.removed, &found.modified}) {
      for (const Entity entity : *list) keys.push_back(key_of(entity.index(), part));
    }
  }
  find_resources(keys);
  put_in_order(keys);
  changes_ = std::make_shared<const std::vector<Key>>(std::move(keys));
}

void Replicator::find_parents(const State& before, std::vector<Key>& keys) const {
  const State& after = state_of(now_);
  const auto parent_in = [](const State& state, std::uint32_t slot) {
    return entity_with_id(state, Nodes::read(state.nodes, slot + 1).parent);
  };
  // The same page can name another entity in the parent's slot, after a restore.
  const bool reborn = !keys.empty() && after.ties != 0;
  for (std::uint32_t page = 0; page < std::max(before.nodes.size, after.nodes.size); ++page) {
    const std::byte* nodes = after.nodes.find(page);
    if (before.nodes.find(page) == nodes && (nodes == nullptr || !reborn)) continue;
    const std::uint32_t end = std::min((page + 1) << Nodes::bits, after.slot_count);
    for (std::uint32_t slot = page << Nodes::bits; slot < end; ++slot) {
      if (parent_in(before, slot) != parent_in(after, slot)) {
        keys.push_back(key_of(slot, part_parent));
      }
    }
  }
}

void Replicator::find_resources(std::vector<Key>& keys) {
  wire::Names names;
  resources_.resize(catalogue_.resources.size());
  for (std::uint32_t i = 0; i < resources_.size(); ++i) {
    const Store* store = find_store(state_of(now_), *catalogue_.resources[i].type);
    Writer value;
    if (store != nullptr && store->resource.page != nullptr) {
      catalogue_.resources[i].codec.write(value, store->resource.page, names);
    }
    if (!std::ranges::equal(value.bytes(), resources_[i].bytes())) keys.push_back(key_of(none, i));
    resources_[i] = std::move(value);
  }
}

Replicator::Keys Replicator::filter(Client& client, const Interest* interest) {
  if (alive_.empty() || (interest == nullptr && client.visible.empty())) return changes_;
  std::vector<Key> keys;
  if (client.visible.empty()) {
    // It saw all, so it may have whatever has just gone.
    client.visible = alive_;
    for (const Key key : *changes_) {
      if (slot_in(key) < alive_.size()) client.visible[slot_in(key)] = 1;
    }
  }
  scratch_ = alive_;
  if (interest != nullptr) (*interest)(world_, scratch_.data());
  client.visible.resize(scratch_.size());
  for (std::uint32_t first = 0; first < scratch_.size(); first += 8) {
    if (std::memcmp(&scratch_[first], &client.visible[first], 8) == 0) continue;
    for (std::uint32_t slot = first; slot < first + 8; ++slot) {
      if (scratch_[slot] != client.visible[slot]) keys.push_back(key_of(slot, part_whole));
    }
  }
  for (const Key key : *changes_) {
    const std::uint32_t slot = slot_in(key);
    if (slot == none || (slot < scratch_.size() && scratch_[slot] != 0)) keys.push_back(key);
  }
  client.visible.swap(scratch_);
  if (interest == nullptr) client.visible.clear();
  put_in_order(keys);
  return std::make_shared<const std::vector<Key>>(std::move(keys));
}

std::vector<Replicator::Key> Replicator::everything(const Client& client) const {
  const std::vector<std::uint8_t>& visible = client.visible.empty() ? alive_ : client.visible;
  std::vector<Key> keys;
  for (std::uint32_t slot = 0; slot < visible.size(); ++slot) {
    if (visible[slot] != 0) keys.push_back(key_of(slot, part_whole));
  }
  for (std::uint32_t i = 0; i < resources_.size(); ++i) keys.push_back(key_of(none, i));
  return keys;
}

Replicator::Keys Replicator::merge(const std::deque<Changes>& all) {
  if (all.size() == 1) return all[0].keys;
  std::vector<Key> keys;
  for (const Changes& changes : all) {
    const auto middle = keys.insert(keys.end(), changes.keys->begin(), changes.keys->end());
    std::inplace_merge(keys.begin(), middle, keys.end());
  }
  put_in_order(keys);
  return std::make_shared<const std::vector<Key>>(std::move(keys));
}

}  // namespace weft::detail::net
