// What a simulation says of itself to a cluster, and sees of one.
#pragma once

#include <cstdint>
#include <functional>
#include <type_traits>
#include <utility>
#include <vector>

#include "weft/query/query.hpp"

namespace weft {

/// Names an entity on every rank, for good. A cluster gives one to each, and nothing else may.
struct GlobalId {
  std::uint64_t value = 0;
};
WEFT_REFLECT(weft::GlobalId, value);

template <>
struct Traits<GlobalId> {
  static constexpr auto index = Index::unique;
};

/// On a copy of another rank's entity. Grids and `Lookup` see it, and passes only if they name this
/// tag. One that is out of reach, but still referred to, has no other component but its id.
struct Ghost {};
WEFT_REFLECT(weft::Ghost);

namespace detail {

template <>
inline constexpr Duty duty_of<Ghost> = duty_ghost;

struct Sighting {
  double place;
  Entity entity;
};

}  // namespace detail

/// Where entities are, along the axis across which space is cut.
class Axis {
 public:
  /// `locate` has a query signature that only reads, and gives a number. `reach` is the farthest,
  /// along the axis, that a system looks from one entity to another.
  template <class Locate>
  Axis(Locate locate, double reach)
      : survey_(wrap(std::move(locate), typename detail::FunctionOf<Locate>::Parameters{})),
        reach_(reach) {}

 private:
  friend class Cluster;
  using Survey = std::function<void(const World& world, std::vector<detail::Sighting>& found)>;

  template <class Locate, class... Ps>
  static Survey wrap(Locate locate, detail::TypeList<Ps...> /*parameters*/) {
    return [locate = std::move(locate)](const World& world, std::vector<detail::Sighting>& found) {
      found.resize(world.size());
      detail::Sighting* next = found.data();
      const auto note = [&](Entity entity, Ps... parameters) {
        *next++ = {static_cast<double>(locate(parameters...)), entity};
      };
      // A `Lookup` finds a disabled entity, so it needs its ghosts too.
      if constexpr ((std::is_same_v<Ps, const Disabled*> || ...)) {
        world.each(note);
      } else {
        world.each([&](Entity entity, Ps... parameters, const Disabled* /*too*/) {
          note(entity, parameters...);
        });
      }
      found.resize(static_cast<std::size_t>(next - found.data()));
    };
  }

  Survey survey_;
  double reach_;
};

}  // namespace weft
