#include "net/replicator.hpp"

#include <algorithm>

#include "net/keys.hpp"
#include "weft/world/contents.hpp"

namespace weft::detail::net {
namespace {

/// A larger message would too seldom come whole through a lossy link, so it goes reliably.
constexpr std::size_t largest_unreliable = 2600;
/// Beyond this, a client's changes pile up here, where later ones replace earlier ones.
constexpr std::size_t largest_backlog = 1U << 17;
constexpr std::size_t most_unsure_frames = 32;

/// Slots in ascending order, each as its distance from the last.
struct SlotList {
  void add(std::uint32_t slot) {
    out.number(slot - std::exchange(next, slot + 1));
    ++count;
  }
  void append_to(Writer& message) const {
    message.number(count);
    message.append(out.bytes());
  }

  Writer out;
  std::uint32_t next = 0;
  std::size_t count = 0;
};

}  // namespace

void Replicator::add(PeerId client) {
  clients_[client] = {};
  std::erase_if(interests_, [&](const auto& held) { return !transport_.remembers(held.first); });
}

void Replicator::set_interest(PeerId client, Interest interest) {
  interests_.erase(client);
  if (interest && transport_.remembers(client)) interests_[client] = std::move(interest);
}

void Replicator::acknowledge(PeerId client, std::uint64_t frame) {
  expect(frame <= frame_, "it acknowledges what was not sent");
  std::deque<Changes>& unsure = clients_.at(client).unsure;
  while (!unsure.empty() && unsure.front().frame <= frame) unsure.pop_front();
}

bool Replicator::keeps_waiting(PeerId client) const {
  const auto found = clients_.find(client);
  return found != clients_.end() && !found->second.has_begun;
}

bool Replicator::caught_up(PeerId client) const {
  const auto found = clients_.find(client);
  return found != clients_.end() && found->second.has_begun && found->second.unsure.empty();
}

bool Replicator::shows(PeerId client, Entity entity) const {
  const auto found = clients_.find(client);
  if (found == clients_.end() || !found->second.has_begun || alive_.empty()) return false;
  const std::vector<std::uint8_t>& visible = found->second.visible;
  return now_.alive(entity) && (visible.empty() || visible[entity.index()] != 0);
}

void Replicator::write_parts(Writer& out, Entity entity, std::span<const Key> keys) const {
  const State& state = state_of(now_);
  wire::Names names;
  for (const Key& key : keys) {
    const std::uint32_t part = part_in(key);
    const auto write_head = [&](bool has_it) {
      out.number(part * 4 + (has_it ? 2 : 0) + (&key != &keys.back() ? 1 : 0));
      return has_it;
    };
    if (part == part_parent) {
      const Entity parent = now_.parent(entity);
      if (write_head(static_cast<bool>(parent))) out.number(parent.bits());
      continue;
    }
    const Store* store = stores_[part - first_component];
    const std::byte* stored = store == nullptr ? nullptr : stored_for(state, *store, entity);
    const Listed<Watched>& component = catalogue_.components[part - first_component];
    if (write_head(stored != nullptr)) {
      component.codec.write_stored(out, *component.type, stored, names);
    }
  }
}

Writer Replicator::encode(const Client& client, const std::vector<Key>& keys, bool first) const {
  const State& state = state_of(now_);
  const std::vector<std::uint8_t>& visible = client.visible.empty() ? alive_ : client.visible;
  SlotList gone;
  SlotList whole;
  SlotList values;
  std::vector<Key> all_parts;
  auto next = keys.begin();
  while (next != keys.end() && slot_in(*next) != none) {
    const std::uint32_t slot = slot_in(*next);
    const auto end = std::find_if(next, keys.end(), [&](Key key) { return slot_in(key) != slot; });
    std::span<const Key> parts(std::exchange(next, end), end);
    const bool is_whole = part_in(parts[0]) == part_whole;
    if (visible[slot] == 0) {
      if (is_whole) gone.add(slot);
      continue;
    }
    const Entity entity = entity_at(state, slot);
    if (is_whole) {
      whole.add(slot);
      whole.out.number(entity.generation());
      all_parts.assign(now_.parent(entity) ? 1 : 0, part_parent);
      for (std::uint32_t i = 0; i < stores_.size(); ++i) {
        if (stores_[i] == nullptr || stored_for(state, *stores_[i], entity) == nullptr) continue;
        all_parts.push_back(first_component + i);
      }
      parts = all_parts;
    }
    if (parts.empty()) continue;
    values.add(slot);
    write_parts(values.out, entity, parts);
  }

  Writer out = begin(Letter::state);
  out.number(frame_);
  out.number(state.tick);
  out.number(first ? 1 : 0);
  gone.append_to(out);
  whole.append_to(out);
  out.number(static_cast<std::uint64_t>(keys.end() - next));
  for (const Key key : std::span(next, keys.end())) {
    out.number(part_in(key));
    out.number(resources_[part_in(key)].size() != 0 ? 1 : 0);
    out.append(resources_[part_in(key)].bytes());
  }
  out.append(values.out.bytes());
  return out;
}

void Replicator::send(bool surely) {
  if (clients_.empty()) {
    now_ = {};
    alive_.clear();
    return;
  }
  take_frame();
  // Clients that see all and lack the same frames get the same message.
  std::map<std::vector<Keys>, Writer> shared;
  for (auto& [id, client] : clients_) {
    // The game gets one tick to choose a new client's interest.
    if (!std::exchange(client.has_waited, true)) continue;
    const auto interest = interests_.find(id);
    const Keys keys = filter(client, interest == interests_.end() ? nullptr : &interest->second);
    if (!std::exchange(client.has_begun, true)) {
      transport_.send(id, encode(client, everything(client), true).bytes(), Delivery::reliable);
      continue;
    }
    if (!keys->empty()) client.unsure.push_back({frame_, keys});
    if (client.unsure.size() > most_unsure_frames) client.unsure = {{frame_, merge(client.unsure)}};
    if (client.unsure.empty() || (!surely && transport_.backlog(id) > largest_backlog)) continue;

    std::vector<Keys> lacking;
    lacking.reserve(client.unsure.size());
    for (const Changes& changes : client.unsure) lacking.push_back(changes.keys);
    Writer own;
    Writer& message = client.visible.empty() ? shared[lacking] : own;
    if (message.size() == 0) message = encode(client, *merge(client.unsure), false);
    const bool reliably = surely || message.size() > largest_unreliable;
    transport_.send(id, message.bytes(), reliably ? Delivery::reliable : Delivery::after_reliable);
    if (reliably) client.unsure.clear();
  }
}

}  // namespace weft::detail::net
