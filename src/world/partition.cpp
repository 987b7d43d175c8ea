#include "weft/world/partition.hpp"

#include "world/core.hpp"

namespace weft::detail {

void set_partition(WorldHead& world, Partition* partition) {
  if (partition != nullptr && admit_between_ticks(world, "Cluster").partition != nullptr) {
    fail(ErrorKind::misuse, "this world is in a Cluster already");
  }
  world.partition = partition;
  ++world.revision;
}

std::uint64_t global_id(const WorldHead& world, Entity entity) noexcept {
  const Slot* slot = find_slot(world.state, entity);
  if (slot == nullptr) return 0;
  const std::uint64_t* id = find_at<std::uint64_t>(world.partition->ids->values, slot->location);
  return id == nullptr ? 0 : *id;
}

}  // namespace weft::detail
