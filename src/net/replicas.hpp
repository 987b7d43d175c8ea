// A client's half of replication. replicator.hpp has the form of a state message.
#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "net/catalogue.hpp"
#include "wire/staging.hpp"

namespace weft::detail::net {

class Replicas final : public wire::Names {
 public:
  Replicas(World& world, const Catalogue& catalogue) : world_(world), catalogue_(catalogue) {}

  /// Gives the frame to acknowledge.
  std::uint64_t apply(wire::Reader& in);

  /// 0 unless it is a replica.
  std::uint64_t name_of(Entity replica) override;
  /// For one that went in the last frame, the dead handle that it had, since events may name it.
  Entity entity_named(std::uint64_t original) override;

  [[nodiscard]] Entity replica_of(Entity original) const;
  [[nodiscard]] std::uint64_t host_tick() const noexcept { return host_tick_; }

 private:
  struct Pair {
    Entity original;
    Entity replica;
  };
  /// A value that refers to entities. It is read again whenever one of them arrives.
  struct Referrer {
    std::string bytes;
    std::vector<std::uint64_t> targets;
    std::uint64_t read_in;
  };

  void remove(std::uint32_t slot);
  /// Gives the slots whose entities were there already. It removes those of `unlisted` that do not
  /// come.
  std::vector<std::uint32_t> arrive(wire::Reader& in, std::set<std::uint32_t>* unlisted);
  void read_entity(wire::Reader& in, std::uint32_t slot, bool is_whole);
  void read_part(wire::Reader& in, std::uint64_t key);
  void clear_part(std::uint64_t key);
  void forget_referrer(std::uint64_t key);
  void commit(std::uint32_t slot);
  void finish_frame();

  World& world_;
  const Catalogue& catalogue_;
  std::uint64_t frame_ = 0;
  std::uint64_t applied_ = 0;  ///< How many frames have been.
  std::uint64_t host_tick_ = 0;
  std::unordered_map<std::uint32_t, Pair> by_slot_;
  std::unordered_map<Entity, Entity> originals_;
  std::unordered_map<Entity, Entity> just_gone_;
  std::map<std::uint64_t, Referrer> referrers_;                   ///< By key.
  std::set<std::pair<std::uint64_t, std::uint64_t>> references_;  ///< A target, and a key.

  // Within one frame.
  wire::Staging staging_;
  std::vector<const TypeInfo*> removed_;
  std::vector<Entity> arrived_;
  std::map<Entity, Entity> adoptions_;  ///< A child, and its parent.
};

}  // namespace weft::detail::net
