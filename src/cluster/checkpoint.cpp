// The whole simulation: its digest, and its checkpoints.
//
// A checkpoint is a folder of ordinary saves: one for each rank, and an index that names them. The
// index is written last, and the parts have new names each time.
#include <numeric>

#include "cluster/part.hpp"
#include "weft/persist/save.hpp"

namespace weft::detail::cluster {

struct CheckpointIndex {
  std::uint64_t serial = 0;
  std::uint32_t parts = 0;
  std::uint64_t entities = 0;
};
WEFT_REFLECT(CheckpointIndex, serial, parts, entities);

}  // namespace weft::detail::cluster

template <>
struct weft::Traits<weft::detail::cluster::CheckpointIndex> {
  static constexpr std::string_view name = "weft::ClusterCheckpoint";
};

namespace weft::detail::cluster {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view index_name = "index.weft";

fs::path part_path(const fs::path& folder, const CheckpointIndex& index, std::size_t part) {
  return folder / joined("part-", index.serial, "-", part, ".weft");
}

CheckpointIndex read_index(const fs::path& folder) {
  World holder;
  holder.declare<CheckpointIndex>();
  weft::load(holder, folder / index_name);
  const auto* index = holder.find_resource<const CheckpointIndex>();
  if (index == nullptr || index->parts == 0) {
    refuse(ErrorKind::corrupt, (folder / index_name).string(), " is not the index of a checkpoint");
  }
  return *index;
}

std::uint64_t sum_of(const std::vector<std::uint64_t>& numbers) {
  return std::accumulate(numbers.begin(), numbers.end(), std::uint64_t{0});
}

}  // namespace

std::uint64_t Part::size() {
  settle();
  std::uint64_t count = 0;
  for_each_resident(world_, [&](Entity /*entity*/, std::uint64_t /*id*/, bool is_prefab) {
    if (!is_prefab || ranks.own() == 0) ++count;
  });
  return sum_of(ranks.gather({"counting"}, count));
}

void Part::check_resources(std::uint64_t& sum) {
  const State& state = head_of(world_).state;
  std::map<std::string, std::uint64_t, std::less<>> hashes;
  for (const TypeInfo* type : known_types(state)) {
    const std::byte* value = find_store(state, *type)->resource.page;
    if (value == nullptr || type->storage == Storage::unversioned ||
        same_type(*type->name, type_name<UnmetTypes>)) {
      continue;
    }
    sum += hashes[saved_name(*type)] =
        population.cargo.hash_of(population.cargo.carried(*type), value);
  }
  hashes["the tick and the seed"] = mix(state.tick) + state.seed;
  sum += mix(mix(state.tick) + state.seed);
  Writer out;
  for (const auto& [name, hash] : hashes) {
    out.text(name);
    out.plain(hash);
  }
  const std::span<const Bytes> all = ranks.tell_all({"comparing resources"}, out.bytes());
  for (std::size_t rank = 0; rank < all.size(); ++rank) {
    for (wire::Reader in(all[rank]); !in.empty();) {
      const std::string_view name = in.text();
      const auto own = hashes.find(name);
      if (own != hashes.end() && own->second == in.plain<std::uint64_t>()) continue;
      refuse(ErrorKind::misuse, "it and rank ", rank, " differ in ", name,
             "; a resource or a system's state must be the same on all, or be unversioned");
    }
  }
}

std::uint64_t Part::digest() {
  settle();
  std::uint64_t resources = 0;
  check_resources(resources);
  std::uint64_t entities = 0;
  for_each_resident(world_, [&](Entity entity, std::uint64_t id, bool is_prefab) {
    if (!is_prefab || ranks.own() == 0) entities += mix(mix(id) + population.cargo.hash_of(entity));
  });
  return mix(resources) + sum_of(ranks.gather({"finding the digest"}, entities));
}

void Part::save(const fs::path& folder) {
  CheckpointIndex index{0, static_cast<std::uint32_t>(ranks.count()), size()};
  std::uint64_t unused = 0;
  check_resources(unused);
  CheckpointIndex old;
  if (ranks.own() == 0) {
    fs::create_directories(folder);
    if (fs::exists(folder / index_name)) old = read_index(folder);
    index.serial = old.serial + 1;
  }
  index.serial = ranks.gather({"beginning a checkpoint"}, index.serial)[0];
  world_.set_resource(population.identities.list_deaths());
  const Snapshot snapshot = world_.snapshot();
  world_.remove_resource<Deaths>();
  weft::save(snapshot, part_path(folder, index, ranks.own()));
  ranks.tell_all({"writing a checkpoint"}, {});
  if (ranks.own() == 0) {
    World holder;
    holder.set_resource(index);
    weft::save(holder.snapshot(), folder / index_name);
    for (std::size_t part = 0; part < old.parts; ++part) fs::remove(part_path(folder, old, part));
  }
  ranks.tell_all({"finishing a checkpoint"}, {});
}

void Part::import_part(const fs::path& file) {
  World other(world_.snapshot());
  weft::load(other, file, {.max_bytes = ~std::uint64_t{0} >> 8});
  Identities identities(other);
  identities.take_deaths();
  Cargo cargo(other, identities);
  Parcel parcel;
  for_each_resident(other, [&](Entity entity, std::uint64_t /*id*/, bool is_prefab) {
    if (!is_prefab) cargo.pack(parcel, entity);
  });
  for (Unpacking all(parcel.out.bytes()); !all.in.empty();) population.cargo.unpack(all, false);
}

void Part::load(const fs::path& folder) {
  const CheckpointIndex index = read_index(folder);
  const std::size_t own = ranks.own();
  weft::load(world_, part_path(folder, index, own % index.parts),
             {.max_bytes = ~std::uint64_t{0} >> 8});
  population.identities.take_deaths();
  population.strip_ghosts();
  // A rank with no part of its own takes only the resources and the prefabs from another's.
  std::vector<Entity> others;
  for_each_resident(world_, [&](Entity entity, std::uint64_t /*id*/, bool is_prefab) {
    if (own >= index.parts && !is_prefab) others.push_back(entity);
  });
  for (const Entity entity : others) population.release(entity);
  for (std::size_t part = own + ranks.count(); part < index.parts; part += ranks.count()) {
    import_part(part_path(folder, index, part));
  }
  population.migrate(0.0);
  if (const std::uint64_t found = size(); found != index.entities) {
    refuse(ErrorKind::corrupt, "the checkpoint in ", folder.string(), " should have ",
           index.entities, " entities, but its parts have ", found);
  }
}

}  // namespace weft::detail::cluster
