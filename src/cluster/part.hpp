// One rank's world, as the schedule sees it.
//
// A member with rows, or with a `Query`, works on the rank's own entities, so what it outputs is
// shared with the other ranks. Any other does the same on every rank, and counts once.
#pragma once

#include <filesystem>
#include <vector>

#include "cluster/population.hpp"
#include "weft/world/partition.hpp"

namespace weft::detail::cluster {

class Part final : Partition {
 public:
  Part(World& world, Population::Survey survey, double reach, const ClusterOptions& options);
  Part(const Part&) = delete;
  Part& operator=(const Part&) = delete;
  ~Part();

  void divide();
  void tick(const std::function<void(World& world)>& run);
  /// Finishes what has been done between ticks.
  void settle();

  // In checkpoint.cpp.
  std::uint64_t digest();
  std::uint64_t size();
  void save(const std::filesystem::path& folder);
  void load(const std::filesystem::path& folder);

  Ranks ranks;
  Population population;
  std::vector<const TypeInfo*> local_events;

 private:
  void before(const Caller& caller) override;
  void after(const Caller& caller) override;
  bool intercept(const Command& command, Entity target, void* const* values) override;
  void forward_commands(Step step);
  void check_resources(std::uint64_t& sum);
  void import_part(const std::filesystem::path& file);

  // In outputs.cpp.
  bool share(const Caller& caller, const Term* term, std::span<void* const> values,
             Tape& merged) override;
  void share_effects(const Caller& caller, const EffectInfo& effect, std::span<void* const> values,
                     Tape& merged);
  const wire::Codec& codec_for(const Type& type);

  static bool is_local(const Signature& signature) noexcept {
    return signature.per_row || signature.has(Role::query);
  }

  World& world_;
  ClusterOptions options_;
  bool ghosts_are_stale_ = true;
  bool in_shared_member_ = false;
  bool has_named_own_ = false;  ///< Since the last tick.
  Clock::duration worked_{};    ///< Since the borders last moved.
  std::vector<Parcel> commands_;
  std::unordered_map<const Type*, wire::Codec> codecs_;
};

}  // namespace weft::detail::cluster
