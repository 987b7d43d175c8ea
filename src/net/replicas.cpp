#include "net/replicas.hpp"

#include <algorithm>

#include "net/keys.hpp"

namespace weft::detail::net {
namespace {

/// Notes the entities that a value names.
class Noting final : public wire::Names {
 public:
  explicit Noting(const Replicas& replicas) : replicas_(replicas) {}
  Entity entity_named(std::uint64_t original) override {
    targets.push_back(original);
    return replicas_.replica_of(Entity::from_bits(original));
  }

  std::vector<std::uint64_t> targets;

 private:
  const Replicas& replicas_;
};

std::uint32_t read_slot(wire::Reader& in, std::uint32_t& next) {
  next += in.below(none - next, "a slot") + 1;
  return next - 1;
}

}  // namespace

Entity Replicas::replica_of(Entity original) const {
  const auto found = by_slot_.find(original.index());
  return found != by_slot_.end() && found->second.original == original ? found->second.replica
                                                                       : Entity();
}

std::uint64_t Replicas::name_of(Entity replica) {
  const auto found = originals_.find(replica);
  return found == originals_.end() ? 0 : found->second.bits();
}

Entity Replicas::entity_named(std::uint64_t original) {
  const auto gone = just_gone_.find(Entity::from_bits(original));
  return gone != just_gone_.end() ? gone->second : replica_of(Entity::from_bits(original));
}

void Replicas::forget_referrer(std::uint64_t key) {
  const auto found = referrers_.find(key);
  if (found == referrers_.end()) return;
  for (const std::uint64_t target : found->second.targets) references_.erase({target, key});
  referrers_.erase(found);
}

void Replicas::remove(std::uint32_t slot) {
  const auto found = by_slot_.find(slot);
  if (found == by_slot_.end()) return;
  const Pair pair = found->second;
  by_slot_.erase(found);
  originals_.erase(pair.replica);
  just_gone_[pair.original] = pair.replica;
  for (auto held = referrers_.lower_bound(key_of(slot, 0));
       held != referrers_.end() && slot_in(held->first) == slot;) {
    forget_referrer((held++)->first);
  }
  // Children that are replicas go only when the host says so.
  for (const Entity child : world_.children(pair.replica)) {
    if (originals_.contains(child)) world_.set_parent(child, Entity());
  }
  world_.destroy(pair.replica);
}

std::vector<std::uint32_t> Replicas::arrive(wire::Reader& in, std::set<std::uint32_t>* unlisted) {
  std::vector<Entity> originals(in.count());
  std::uint32_t next = 0;
  for (Entity& original : originals) {
    const std::uint32_t slot = read_slot(in, next);
    original = make_entity(slot, in.below(std::uint64_t{max_generation} + 1, "a generation"));
    expect(original.generation() != 0, "an entity is null");
    if (unlisted != nullptr) unlisted->erase(slot);
  }
  if (unlisted != nullptr) {
    for (const std::uint32_t slot : *unlisted) remove(slot);
  }
  std::vector<std::uint32_t> kept;
  for (const Entity original : originals) {
    if (world_.alive(replica_of(original))) {
      kept.push_back(original.index());
      continue;
    }
    remove(original.index());
    just_gone_.erase(original);
    const Entity replica = world_.spawn();
    by_slot_[original.index()] = {original, replica};
    originals_[replica] = original;
    arrived_.push_back(original);
  }
  return kept;
}

void Replicas::read_part(wire::Reader& in, std::uint64_t key) {
  const std::uint32_t part = part_in(key);
  const Bytes start = in.rest();
  Noting names(*this);
  if (slot_in(key) == none) {
    const Listed<Watched>& resource = catalogue_.resources[part];
    void* value = staging_.read(in, *resource.type, resource.codec, names);
    set_resource(head_of(world_), *resource.type, value);
    staging_.clear();
  } else if (part == part_parent) {
    adoptions_[by_slot_.at(slot_in(key)).replica] = names.entity_named(in.number());
  } else {
    const Listed<Watched>& component = catalogue_.components[part - first_component];
    staging_.read(in, *component.type, component.codec, names);
  }
  Referrer referrer{{}, std::move(names.targets), applied_};
  if (!referrer.targets.empty()) {
    referrer.bytes = wire::text_of(start.first(start.size() - in.rest().size()));
  }
  forget_referrer(key);
  for (const std::uint64_t target : referrer.targets) references_.insert({target, key});
  if (!referrer.targets.empty()) referrers_[key] = std::move(referrer);
}

void Replicas::clear_part(std::uint64_t key) {
  const std::uint32_t part = part_in(key);
  const bool had_parent = part == part_parent && referrers_.contains(key);
  forget_referrer(key);
  if (slot_in(key) == none) {
    remove_resource(head_of(world_), *catalogue_.resources[part].type);
  } else if (part != part_parent) {
    removed_.push_back(catalogue_.components[part - first_component].type);
  } else if (had_parent) {
    adoptions_[by_slot_.at(slot_in(key)).replica] = Entity();
  }
}

void Replicas::commit(std::uint32_t slot) {
  const Entity replica = by_slot_.at(slot).replica;
  if (!removed_.empty()) remove_erased(head_of(world_), replica, removed_);
  removed_.clear();
  // A unique key may pass between two entities in one frame. The other's own change will follow.
  const TypeSpan types = staging_.types();
  for (std::size_t i = 0; i < types.size(); ++i) {
    if (types[i]->key.index != Index::unique) continue;
    const Entity holder = entity_with(head_of(world_).state, *types[i], staging_.values()[i]);
    if (holder != replica && originals_.contains(holder)) {
      remove_erased(head_of(world_), holder, types.subspan(i, 1));
    }
  }
  staging_.add_to(head_of(world_), replica);
}

void Replicas::read_entity(wire::Reader& in, std::uint32_t slot, bool is_whole) {
  const auto parts = static_cast<std::uint32_t>(first_component + catalogue_.components.size());
  std::uint32_t next = part_parent;
  const auto skip_to = [&](std::uint32_t part) {
    for (; next < part; ++next) {
      if (is_whole) clear_part(key_of(slot, next));
    }
  };
  for (bool more = !in.empty(); more; ++next) {
    const std::uint32_t head = in.below(parts * 4, "a part");
    expect(head / 4 >= next, "an entity's parts are out of order");
    skip_to(head / 4);
    (head & 2) != 0 ? read_part(in, key_of(slot, next)) : clear_part(key_of(slot, next));
    more = (head & 1) != 0;
  }
  skip_to(parts);
  commit(slot);
}

void Replicas::finish_frame() {
  std::vector<std::uint64_t> stale;
  for (const Entity original : arrived_) {
    for (auto held = references_.lower_bound({original.bits(), 0});
         held != references_.end() && held->first == original.bits(); ++held) {
      stale.push_back(held->second);
    }
  }
  put_in_order(stale);
  for (const std::uint64_t key : stale) {
    if (referrers_.at(key).read_in == applied_) continue;
    const std::string bytes = referrers_.at(key).bytes;
    wire::Reader in(wire::bytes_of(bytes));
    read_part(in, key);
    if (slot_in(key) != none) commit(slot_in(key));
  }
  // All are detached first, since a child may have become its parent's parent.
  std::erase_if(adoptions_,
                [&](const auto& pair) { return world_.parent(pair.first) == pair.second; });
  for (const auto& [child, parent] : adoptions_) world_.set_parent(child, Entity());
  for (const auto& [child, parent] : adoptions_) {
    if (world_.alive(parent)) world_.set_parent(child, parent);
  }
}

std::uint64_t Replicas::apply(wire::Reader& in) {
  const std::uint64_t frame = in.number();
  const std::uint64_t tick = in.number();
  const bool first = in.below(2, "a flag") != 0;
  expect(first || frame > frame_, "a frame is out of order");
  frame_ = frame;
  ++applied_;
  host_tick_ = tick;
  staging_.clear();
  removed_.clear();
  arrived_.clear();
  adoptions_.clear();
  just_gone_.clear();

  std::uint32_t next = 0;
  for (std::size_t left = in.count(); left != 0; --left) remove(read_slot(in, next));
  std::set<std::uint32_t> unlisted;
  if (first) {
    for (const auto& [slot, pair] : by_slot_) unlisted.insert(slot);
  }
  const std::vector<std::uint32_t> kept = arrive(in, first ? &unlisted : nullptr);
  for (std::size_t left = in.count(); left != 0; --left) {
    const std::uint64_t key = key_of(none, in.below(catalogue_.resources.size(), "a resource"));
    in.below(2, "a flag") != 0 ? read_part(in, key) : clear_part(key);
  }

  auto whole = kept.begin();
  const auto empty_those_before = [&](std::uint32_t slot) {
    wire::Reader nothing({});
    for (; whole != kept.end() && *whole < slot; ++whole) read_entity(nothing, *whole, true);
  };
  for (next = 0; !in.empty();) {
    const std::uint32_t slot = read_slot(in, next);
    expect(by_slot_.contains(slot) && !in.empty(), "it changes an entity that it has not sent");
    empty_those_before(slot);
    const bool is_whole = whole != kept.end() && *whole == slot;
    if (is_whole) ++whole;
    read_entity(in, slot, is_whole);
  }
  empty_those_before(none);
  finish_frame();
  return frame;
}

}  // namespace weft::detail::net
