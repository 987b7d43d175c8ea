// Many systems over many tables, and a world that grows.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>

#include "harness/trial.hpp"
#include "workload.hpp"

namespace bench::scale {

/// In the crowd, entity `i` has an `Age`, and `Tag<Bit>` for each bit set in `i % crowd_tables`.
inline constexpr std::size_t crowd_entities = 100'000;
inline constexpr std::size_t crowd_tables = 5'000;
inline constexpr std::size_t crowd_tags = 13;
inline constexpr std::size_t crowd_systems = 500;

/// Each system ages the entities that have three different tags: about an eighth of them.
constexpr std::size_t tag_of(std::size_t system, std::size_t which) {
  const std::size_t offsets[] = {0, 1 + system / crowd_tags % 6, 7 + system / crowd_tags / 6 % 6};
  return (system + offsets[which]) % crowd_tags;
}

/// A step is a tick. With `churning`, one with no tags is spawned and another destroyed before it.
TrialPointer crowd_with_weft(bool churning);
TrialPointer crowd_with_entt(bool churning);

/// A step grows a new world to a million: each tick spawns 1,000 and moves all. Its reading is the
/// seconds of the longest tick.
TrialPointer grow_with_weft();
TrialPointer grow_with_entt();

class GrowthTrial : public Trial {
 public:
  [[nodiscard]] double reading() const override { return longest_.count(); }
  std::uint64_t checksum() override { return checksum_; }

 protected:
  template <class Spawn, class Tick>
  void grow(const Spawn& spawn, const Tick& tick) {
    longest_ = {};
    for (std::size_t next = 0; next < 1'000'000;) {
      const auto start = std::chrono::steady_clock::now();
      for (const std::size_t end = next + 1'000; next < end; ++next) spawn(next);
      tick();
      longest_ = std::max<decltype(longest_)>(longest_, std::chrono::steady_clock::now() - start);
    }
  }

  std::uint64_t checksum_ = 0;

 private:
  std::chrono::duration<double> longest_{};
};

}  // namespace bench::scale
