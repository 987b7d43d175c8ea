// Entities as bytes. Ranks meet types in different orders, so each parcel names its own.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "cluster/identities.hpp"
#include "weft/world/contents.hpp"
#include "wire/staging.hpp"

namespace weft::detail::cluster {

struct Carried {
  const TypeInfo* type;
  const Store* store;
  wire::Codec codec;
};

/// What goes to one rank.
struct Parcel {
  void clear() noexcept {
    out.clear();
    types.clear();
  }

  wire::Writer out;
  std::vector<const Carried*> types;
};

/// What came from one.
struct Unpacking {
  explicit Unpacking(wire::Bytes bytes) : in(bytes) {}

  wire::Reader in;
  std::vector<const Carried*> types;
};

class Cargo {
 public:
  Cargo(World& world, Identities& identities) : world_(world), identities_(identities) {}

  /// An unreflected type is an `Error`.
  const Carried& carried(const TypeInfo& type);
  /// The versioned ones, but for `GlobalId` and `Ghost`. Valid until the next call.
  std::span<const Carried* const> components_of(Entity entity);

  /// Its id, and its components.
  void pack(Parcel& parcel, Entity entity);
  static void pack_type(Parcel& parcel, const Carried& type);
  const Carried& unpack_type(Unpacking& parcel);
  /// Makes the entity, or else makes the one with its id like it.
  Entity unpack(Unpacking& parcel, bool as_ghost);
  /// Leaves only its id and its `Ghost`. False if that is all that it had.
  bool strip(Entity entity);
  /// Their unique ones. Call it before any change of structure, in which a key may pass to another.
  void drop_keys_of_ghosts();

  /// Of its components, whatever their order.
  std::uint64_t hash_of(Entity entity);
  std::uint64_t hash_of(const Carried& type, const void* value);

  /// Whether any type that the world knows can refer to an entity.
  bool has_references();
  /// From components, resources and events.
  std::unordered_set<Entity> find_references();

 private:
  void list_types();
  bool overwrite(Unpacking& parcel, Entity entity, std::size_t count);

  World& world_;
  Identities& identities_;
  std::unordered_map<const TypeInfo*, Carried> types_;
  std::map<std::string, const Carried*, std::less<>> named_;
  std::unordered_map<const Layout*, std::vector<const Carried*>> layouts_;
  std::size_t types_listed_ = 0;
  std::vector<const Store*> sparse_;
  std::vector<const Carried*> referring_;
  std::vector<const Carried*> components_;
  std::vector<const TypeInfo*> surplus_;
  std::vector<std::pair<std::uint64_t, const TypeInfo*>> keys_of_ghosts_;
  wire::Staging staging_;
  wire::Writer scratch_;
};

/// Calls `visit` with each entity that has an id and is no ghost, hidden or not.
template <class Visit>
void for_each_resident(const World& world, Visit&& visit) {
  world.each([&](Entity entity, const GlobalId& id, const Disabled* /*too*/, const Prefab* prefab) {
    visit(entity, id.value, prefab != nullptr);
  });
}

}  // namespace weft::detail::cluster
