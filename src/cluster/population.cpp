#include "cluster/population.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace weft::detail::cluster {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

struct Extent {
  double low = endless;
  double high = -endless;
};

}  // namespace

Population::Population(World& home, Ranks& all, Survey survey, double reach)
    : world(home),
      ranks(all),
      identities(home),
      cargo(home, identities),
      borders(all.count()),
      survey_(std::move(survey)),
      reach_(reach),
      parcels_(all.count()),
      sent_(all.count()) {
  world.declare<GlobalId, Ghost, Prefab, Disabled, IdCounter, Deaths>();
  if (world.find_resource<const IdCounter>() == nullptr) world.set_resource(IdCounter{});
  hook_ = world.on_unmatch([this](Entity entity, const GlobalId& id, const Ghost* /*too*/,
                                  const Disabled* /*too*/, const Prefab* /*too*/) {
    if (!forgetting_ && cargo.has_references()) identities.note_death(entity, id.value);
  });
}

Population::~Population() { world.off(hook_); }

std::span<const Bytes> Population::send(Step step, std::vector<Parcel>& parcels) {
  for (std::size_t rank = 0; rank < parcels.size(); ++rank) {
    std::swap(sent_[rank], parcels[rank].out);
    parcels[rank].clear();
  }
  return ranks.exchange(step, sent_);
}

void Population::forget(Entity entity) {
  forgetting_ = true;
  world.destroy(entity);
  forgetting_ = false;
}

void Population::release(Entity entity) {
  if (!cargo.has_references()) return forget(entity);
  world.add(entity, Ghost{});
  cargo.strip(entity);
}

bool Population::is_fresh(Entity ghost) const noexcept {
  return ghost.index() < arrivals_.size() && arrivals_[ghost.index()].ghost == ghost &&
         arrivals_[ghost.index()].round == round_;
}

std::vector<Entity> Population::stale_ghosts() const {
  std::vector<Entity> stale;
  std::as_const(world).each([&](Entity entity, With<Ghost> /*only*/, const Disabled* /*too*/) {
    if (!is_fresh(entity)) stale.push_back(entity);
  });
  return stale;
}

void Population::strip_ghosts() {
  ++round_;
  for (const Entity ghost : stale_ghosts()) cargo.strip(ghost);
}

std::vector<Entity> Population::find_placeless() const {
  std::vector<Entity> placeless;
  if (world.count<GlobalId>() + world.count<GlobalId, Disabled>() == sightings_.size()) {
    return placeless;
  }
  std::vector<bool> has_place(head_of(world).state.slot_count);
  for (const Sighting& sighting : sightings_) has_place[sighting.entity.index()] = true;
  for_each_resident(world, [&](Entity entity, std::uint64_t /*id*/, bool is_prefab) {
    if (!is_prefab && !has_place[entity.index()]) placeless.push_back(entity);
  });
  return placeless;
}

// Finding what is referred to reads the whole world, so it waits until there is enough to gain.
void Population::sweep() {
  const std::vector<Entity> stale = stale_ghosts();
  std::unordered_set<Entity> referred_to;
  if (cargo.has_references()) {
    if (stale.size() + identities.deaths() <= 2 * kept_by_last_sweep_ + world.size() / 64) return;
    referred_to = cargo.find_references();
    identities.keep_deaths_of(referred_to);
  }
  kept_by_last_sweep_ = identities.deaths();
  for (const Entity ghost : stale) {
    if (referred_to.contains(ghost)) {
      ++kept_by_last_sweep_;
    } else {
      forget(ghost);
    }
  }
}

void Population::migrate(std::optional<double> load) {
  sweep();
  // The ghosts' owners may now change.
  ++round_;
  if (ranks.count() == 1) return;
  survey_(world, sightings_);
  if (load || !borders.are_set) {
    borders.balance(ranks, sightings_, load > 0.0 ? *load : static_cast<double>(sightings_.size()));
  }
  const std::size_t own = ranks.own();
  const double low = own == 0 ? -endless : borders.all()[own - 1];
  const double high = own + 1 == ranks.count() ? endless : borders.all()[own];
  std::vector<Entity> leavers;
  for (const auto [place, entity] : sightings_) {
    if ((place >= low && place < high) || borders.strip_of(place) == own) continue;
    cargo.pack(parcels_[borders.strip_of(place)], leavers.emplace_back(entity));
  }
  ranks.stats.migrations += leavers.size();
  for (const Entity entity : leavers) release(entity);
  for (const Bytes bytes : send({"handing over entities"}, parcels_)) {
    for (Unpacking parcel(bytes); !parcel.in.empty();) cargo.unpack(parcel, false);
  }
}

// By where each rank's entities are now, since within a tick they may be outside its strip.
void Population::refresh_ghosts() {
  if (ranks.count() == 1) return;
  cargo.drop_keys_of_ghosts();
  survey_(world, sightings_);
  const std::vector<Entity> placeless = find_placeless();
  Extent own;
  for (const Sighting& sighting : sightings_) {
    if (!std::isfinite(sighting.place)) continue;
    own = {std::min(own.low, sighting.place), std::max(own.high, sighting.place)};
  }
  const std::vector<Extent> extents = ranks.gather({"finding neighbours"}, own);
  // A search that computes in floats may find what is a little farther.
  const double reach = reach_ * (1 + 0x1p-16);
  for (std::size_t rank = 0; rank < extents.size(); ++rank) {
    const Extent wanted{extents[rank].low - reach, extents[rank].high + reach};
    if (rank == ranks.own()) continue;
    for (const Entity entity : placeless) cargo.pack(parcels_[rank], entity);
    ranks.stats.ghosts += placeless.size();
    if (reach == 0 || !(wanted.low <= own.high && wanted.high >= own.low)) continue;
    for (const auto [place, entity] : sightings_) {
      if (!(place >= wanted.low && place <= wanted.high)) continue;
      cargo.pack(parcels_[rank], entity);
      ++ranks.stats.ghosts;
    }
  }

  ++round_;
  const std::span<const Bytes> received = send({"sending ghosts"}, parcels_);
  for (std::size_t rank = 0; rank < received.size(); ++rank) {
    for (Unpacking parcel(received[rank]); !parcel.in.empty();) {
      const Entity ghost = cargo.unpack(parcel, true);
      if (ghost.index() >= arrivals_.size()) arrivals_.resize(head_of(world).state.slot_count);
      arrivals_[ghost.index()] = {ghost, round_, rank};
    }
  }
  // They keep their handles until the tick is over, for the effects that are on their way.
  for (const Entity ghost : stale_ghosts()) cargo.strip(ghost);
}

}  // namespace weft::detail::cluster
