// Global ids for new entities.
#include <algorithm>

#include "cluster/population.hpp"

namespace weft::detail::cluster {

std::vector<Population::Newcomer> Population::find_newcomers() {
  if (head_of(world).state.ties != 0) {
    raise(ErrorKind::misuse,
          "parents and links cannot cross ranks, so a Cluster's world may have none; keep an "
          "Entity in a component instead");
  }
  std::vector<Newcomer> found;
  world.each([&](Entity entity, Without<GlobalId> /*only*/, const Disabled* /*too*/,
                 const Prefab* /*too*/) { found.push_back({0, entity}); });
  for (Newcomer& newcomer : found) newcomer.hash = cargo.hash_of(newcomer.entity);
  std::ranges::sort(found, {}, [](const Newcomer& one) { return std::pair(one.hash, one.entity); });
  return found;
}

// Each rank orders one range of the hashes, so that none need hold them all.
bool Population::name_own(std::string_view maker) {
  const std::vector<Newcomer> newcomers = find_newcomers();
  const Step step{"naming what was spawned by ", maker};
  std::vector<Writer> out(ranks.count());
  for (Writer& message : out) message.number(newcomers.size());
  for (const Newcomer& newcomer : newcomers) {
    out[(newcomer.hash >> 32) * ranks.count() >> 32].plain(newcomer.hash);
  }
  std::uint64_t total = 0;
  std::vector<std::pair<std::uint64_t, std::size_t>> hashes;
  const std::span<const Bytes> asked = ranks.exchange(step, out);
  for (std::size_t rank = 0; rank < asked.size(); ++rank) {
    wire::Reader in(asked[rank]);
    for (total += in.number(); !in.empty();) hashes.emplace_back(in.plain<std::uint64_t>(), rank);
  }
  if (total == 0) return false;

  std::ranges::sort(hashes);
  for (Writer& message : out) {
    message.clear();
    message.number(hashes.size());
  }
  for (std::size_t i = 0; i < hashes.size(); ++i) out[hashes[i].second].number(i);
  std::uint64_t first = world.resource<const IdCounter>().next;
  auto next = newcomers.begin();
  for (const Bytes bytes : ranks.exchange(step, out)) {
    wire::Reader in(bytes);
    const std::uint64_t in_range = in.number();
    while (!in.empty()) world.add((next++)->entity, GlobalId{first + in.number()});
    first += in_range;
  }
  world.set_resource(IdCounter{first});
  return true;
}

bool Population::name_shared(std::string_view maker) {
  const std::vector<Newcomer> newcomers = find_newcomers();
  std::uint64_t summary = newcomers.size();
  for (const Newcomer& newcomer : newcomers) summary = mix(summary) + newcomer.hash;
  const std::vector<std::uint64_t> all =
      ranks.gather({"dividing what was spawned by ", maker}, summary);
  if (std::ranges::count(all, summary) != std::ssize(all)) {
    refuse(ErrorKind::misuse, "the ranks did not all get the same new entities from ", maker,
           "; spawn what depends on a rank's own entities from their rows");
  }
  if (newcomers.empty()) return false;
  std::uint64_t next = world.resource<const IdCounter>().next;
  const std::uint64_t first = next;
  for (const Newcomer& newcomer : newcomers) world.add(newcomer.entity, GlobalId{next++});
  world.set_resource(IdCounter{next});

  survey_(world, sightings_);
  if (!borders.are_set) borders.balance(ranks, sightings_, static_cast<double>(sightings_.size()));
  // What is nowhere stays on the first rank, and a prefab on all.
  std::vector<std::size_t> keepers(newcomers.size());
  for (const auto [place, entity] : sightings_) {
    const std::uint64_t id = identities.name_of(entity);
    if (id >= first) keepers[id - first] = borders.strip_of(place);
  }
  for (std::size_t i = 0; i < newcomers.size(); ++i) {
    const Entity entity = newcomers[i].entity;
    if (keepers[i] != ranks.own() && !world.has<Prefab>(entity)) release(entity);
  }
  return true;
}

}  // namespace weft::detail::cluster
