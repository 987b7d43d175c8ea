// A game for each kind of multiplayer.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>
#include <weft/net.hpp>

namespace game {

struct Place {
  float x = 0, y = 0;
};
WEFT_REFLECT(Place, x, y);
struct Label {
  std::string text;
  std::vector<bool> marks = {};
  std::optional<std::int16_t> rank = {};
};
WEFT_REFLECT(Label, text, marks, rank);
struct Aim {
  weft::Entity target;
};
WEFT_REFLECT(Aim, target);
struct Burning {};
WEFT_REFLECT(Burning);
struct Secret {
  int code = 0;
};
WEFT_REFLECT(Secret, code);
struct Leader {
  weft::Entity who;
};
WEFT_REFLECT(Leader, who);

struct Chat {
  std::string text;
  weft::Entity about = {};
};
WEFT_REFLECT(Chat, text, about);
struct Bang {
  int number = 0;
};
WEFT_REFLECT(Bang, number);

}  // namespace game

template <>
struct weft::Traits<game::Place> {
  static constexpr auto storage = Storage::lanes;
};
template <>
struct weft::Traits<game::Burning> {
  static constexpr auto storage = Storage::sparse;
};

namespace game {

inline weft::Protocol protocol() {
  return weft::Protocol("test")
      .event<Chat>({.from_clients = true})
      .event<Bang>({.reliable = false})
      .replicate<Place, Label, Aim, Burning, weft::Uuid>()
      .replicate_resources<Leader>();
}

struct Nothing {
  void start() const {}
};
inline const weft::Schedule<Nothing> idle;

/// Random changes of every kind that is replicated.
inline void churn(weft::World& world, weft::Random& random, int changes) {
  std::vector<weft::Entity> all{weft::Entity()};
  world.each([&](weft::Entity entity, const weft::Disabled* /*too*/) { all.push_back(entity); });
  const auto any = [&] { return all[random.below(all.size())]; };
  const auto place = [&] { return Place{random.uniform(-1.0F, 1.0F), 0}; };
  for (; changes > 0; --changes) {
    const weft::Entity entity = any();
    const weft::Entity other = any();
    const weft::Uuid key{1, random.below(8U)};
    switch (random.below(15)) {
      case 0:
        world.spawn();
        break;
      case 1:
      case 2:
        world.spawn(place(), Aim{other}, Secret{});
        break;
      case 3:
        world.destroy(entity);
        break;
      case 4:
      case 5:
        world.add(entity, place());
        break;
      case 6:
        world.add(entity, Label{std::string(random.below(40U), 'x'), {true, false}, 3});
        break;
      case 7:
        world.add(entity, Aim{other}, Burning{});
        break;
      case 8:
        world.remove<Burning, Label>(entity);
        break;
      case 9:
        world.remove<Place, Aim, weft::Disabled>(entity);
        break;
      case 10:
        world.add(entity, weft::Disabled{});
        break;
      case 11:
        world.remove<weft::Uuid>(world.entity_with(key));
        world.add(entity, key);
        break;
      case 12:
        if (entity)
          world.set_resource(Leader{other});
        else
          world.remove_resource<Leader>();
        break;
      default:
        // Which may turn a child into its parent's parent.
        world.set_parent(other, weft::Entity());
        if (world.alive(other) && other != entity) world.set_parent(entity, other);
    }
  }
}

/// A world as text. `name` gives an entity's handle on the host, or null for one that is left out.
template <class Name>
std::map<std::uint64_t, std::string> portray(const weft::World& world, const Name& name) {
  const auto number = [&](weft::Entity entity) {
    return world.alive(entity) ? name(entity).bits() : 0;
  };
  std::map<std::uint64_t, std::string> lines;
  if (const auto* leader = world.find_resource<Leader>())
    lines[0] = std::to_string(number(leader->who));
  world.each([&](weft::Entity entity, const weft::Disabled* /*too*/) {
    if (number(entity) == 0) return;
    std::string& line = lines[number(entity)] = std::to_string(number(world.parent(entity)));
    for (const weft::ConstValue& value : world.components(entity)) {
      if (value.type().name == "Secret") continue;
      line.append(" ").append(value.type().name);
      line += value.type().name == "Aim" ? std::to_string(number(world.get<Aim>(entity).target))
                                         : value.text();
    }
  });
  return lines;
}

/// What a client should have if it sees those that are to the right of `edge`.
inline auto portray_host(const weft::World& world, float edge = -2) {
  return portray(world, [&](weft::Entity entity) {
    return !world.has<Place>(entity) || world.value<Place>(entity).x > edge ? entity
                                                                            : weft::Entity();
  });
}

inline auto portray_client(const weft::World& world, const weft::Universe& universe) {
  return portray(world, [&](weft::Entity entity) { return universe.original_of(entity); });
}

// For rollback: inputs spawn entities, emit events and change a system's state.

struct Stick {
  std::int8_t push = 0;
  bool fire = false;
};
WEFT_REFLECT(Stick, push, fire);
struct Shell {
  int height = 0, speed = 0;
};
WEFT_REFLECT(Shell, height, speed);

struct Fire {
  std::uint64_t heard = 0;
  std::vector<int> absences = {0, 0, 0, 0};

  void start(weft::In<weft::PlayerInput<Stick>> inputs, weft::Delayed<Bang> bangs,
             weft::Commands& commands) {
    heard = heard * 31 + bangs.size();
    for (const auto& [player, present, stick] : inputs) {
      absences[player] += present ? 0 : 1;
      if (stick.fire) commands.spawn(Shell{static_cast<int>(player), stick.push});
    }
  }
};
WEFT_REFLECT(Fire, heard, absences);

struct Fall {
  void each(weft::Entity entity, Shell& shell, weft::Random random, weft::Out<Bang> bangs,
            weft::Commands& commands) const {
    shell.height += --shell.speed + random.below(3);
    if (shell.height > -100) return;
    bangs.emit({shell.speed});
    commands.destroy(entity);
  }
};

inline const weft::Schedule<Fire, Fall> artillery;

inline weft::World new_field(std::uint64_t seed) {
  weft::World world({.seed = seed});
  world.declare<Shell, Bang, Fire>();
  return world;
}

/// What a player gives when the world is at a tick. It changes every few.
inline Stick stick_of(weft::PeerId player, std::uint64_t tick) {
  weft::Random random(tick / 3 * 4 + player);
  return {static_cast<std::int8_t>(random.below(10)), random.below(2) == 0};
}

}  // namespace game
