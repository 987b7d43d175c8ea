#include <span>
#include <vector>
#include <weft/weft.hpp>

#include "harness/checksum.hpp"
#include "sides/weft_side.hpp"

namespace bench::weft_side {
namespace {

struct Wounds {
  int total = 0;

  using Effect = int;
  static Wounds apply(const Wounds& before, std::span<const int> hits) {
    Wounds wounds = before;
    for (const int hit : hits) {
      wounds.total += hit;
    }
    return wounds;
  }
};

struct Attack {
  weft::Entity target;
  int damage = 0;
};

struct SendEffects {
  void each(const Attack& attack, weft::Effects<Wounds> wounds) const {
    wounds.send(attack.target, attack.damage);
  }
};

struct WriteDirectly {
  void start(weft::World& world) const {
    world.each(
        [&](const Attack& attack) { world.get<Wounds>(attack.target).total += attack.damage; });
  }
};

template <class System>
class AttackTrial final : public Trial {
 public:
  explicit AttackTrial(std::size_t count) {
    std::vector<weft::Entity> entities(count);
    for (weft::Entity& entity : entities) {
      entity = world_.spawn(Wounds{}, Attack{});
    }
    weft::Random random(1);
    world_.each(
        [&](Attack& attack) { attack = {entities[random.below(count)], 1 + random.below(9)}; });
  }

  void step() override { schedule_.run(world_); }

  std::uint64_t checksum() override {
    Checksum sum;
    world_.each(
        [&](weft::Entity entity, const Wounds& wounds) { sum.add(entity.index(), wounds); });
    return sum.value();
  }

 private:
  weft::World world_;
  weft::Schedule<System> schedule_;
};

}  // namespace

TrialPointer send_effects(std::size_t count) {
  return std::make_unique<AttackTrial<SendEffects>>(count);
}

TrialPointer write_directly(std::size_t count) {
  return std::make_unique<AttackTrial<WriteDirectly>>(count);
}

}  // namespace bench::weft_side
