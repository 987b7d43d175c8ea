#include <cstring>
#include <entt/entity/registry.hpp>
#include <entt/entity/snapshot.hpp>

#include "sides/entt_registry.hpp"
#include "sides/entt_side.hpp"

namespace bench::entt_side {
namespace {

/// A registry of movers as plain bytes, in a buffer allocated once and never bounds-checked.
class Archive {
 public:
  explicit Archive(std::size_t count) : bytes_(header_size + count * entity_size) {}

  void save(const entt::registry& registry) {
    auto write = [cursor = bytes_.data()](const auto& value) mutable {
      std::memcpy(cursor, &value, sizeof(value));
      cursor += sizeof(value);
    };
    entt::snapshot(registry).get<entt::entity>(write).get<Position>(write).get<Velocity>(write);
  }

  /// Clears the storages rather than replacing the registry, so that their memory is reused.
  void load(entt::registry& registry) const {
    registry.storage<Position>().clear();
    registry.storage<Velocity>().clear();
    registry.storage<entt::entity>().clear();
    auto read = [cursor = bytes_.data()](auto& value) mutable {
      std::memcpy(&value, cursor, sizeof(value));
      cursor += sizeof(value);
    };
    entt::snapshot_loader(registry).get<entt::entity>(read).get<Position>(read).get<Velocity>(read);
  }

  [[nodiscard]] std::uint64_t checksum() const {
    entt::registry registry;
    load(registry);
    return checksum_of(registry);
  }

 private:
  // Each of the three storages writes a length or two, and then an id with each value.
  static constexpr std::size_t header_size = 64;
  static constexpr std::size_t entity_size =
      3 * sizeof(entt::entity) + sizeof(Position) + sizeof(Velocity);

  std::vector<std::byte> bytes_;
};

void move_all(entt::registry& registry) {
  run_system<Move>(registry.view<Position, const Velocity>());
}

class SnapshotTrial final : public Trial {
 public:
  explicit SnapshotTrial(std::size_t count) : archive_(count) {
    spawn_listed_movers(registry_, count);
  }

  void prepare() override { move_all(registry_); }
  void step() override { archive_.save(registry_); }
  std::uint64_t checksum() override { return archive_.checksum(); }

 private:
  entt::registry registry_;
  Archive archive_;
};

class RestoreTrial final : public Trial {
 public:
  explicit RestoreTrial(std::size_t count) : archive_(count) {
    spawn_listed_movers(registry_, count);
    archive_.save(registry_);
  }

  void prepare() override { move_all(registry_); }
  void step() override { archive_.load(registry_); }
  std::uint64_t checksum() override { return checksum_of(registry_); }

 private:
  entt::registry registry_;
  Archive archive_;
};

class HistoryTrial final : public Trial {
 public:
  explicit HistoryTrial(std::size_t count) : archives_(history_length, Archive(count)) {
    spawn_listed_movers(registry_, count);
  }

  void step() override {
    run_system<Move>(registry_.group<Position, Velocity>());
    newest_ = (newest_ + 1) % archives_.size();
    archives_[newest_].save(registry_);
  }

  std::uint64_t checksum() override { return archives_[newest_].checksum(); }

 private:
  entt::registry registry_;
  std::vector<Archive> archives_;
  std::size_t newest_ = 0;
};

}  // namespace

TrialPointer snapshot(std::size_t count) { return std::make_unique<SnapshotTrial>(count); }

TrialPointer restore(std::size_t count) { return std::make_unique<RestoreTrial>(count); }

TrialPointer move_with_history(std::size_t count) { return std::make_unique<HistoryTrial>(count); }

}  // namespace bench::entt_side
