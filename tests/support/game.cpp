#include "support/game.hpp"

#include <tuple>

namespace weft::test::game {
namespace {

std::vector<Entity> everyone(const World& world) {
  std::vector<Entity> all;
  world.each([&](Entity entity, const Prefab*, const Disabled*) { all.push_back(entity); });
  return all;
}

bool is_within(const World& world, Entity entity, Entity top) {
  while (entity && entity != top) entity = world.parent(entity);
  return entity == top;
}

void spawn_one(World& world, std::uint64_t kind, std::uint16_t small) {
  const float size = small;
  switch (kind) {
    case 0:
      world.spawn();
      break;
    case 1:
      world.spawn(Position{size, 1}, Velocity{0.5F, -size});
      break;
    case 2:
      world.spawn(Position{}, Health{small % 2 == 0, small}, Burning{small});
      break;
    default:
      world.spawn(Health{}, Team{small % 3}, Name{std::string(small % 3U, 'n')});
  }
}

void change_components(World& world, Entity entity, Entity other, std::uint64_t kind,
                       std::uint16_t small) {
  switch (kind) {
    case 0:
      world.add(entity,
                Diary{{"día", std::string(small * std::size_t{5}, 'x')}, other, Mood::angry});
      break;
    case 1:
      world.add(entity, Burning{small}, Frozen{});
      break;
    case 2:
      world.remove<Frozen, Marked, Diary, Disabled>(entity);
      break;
    case 3:
      world.remove<Position, Burning, Team, Name>(entity);
      break;
    case 4:
      if (Position* position = world.find<Position>(entity)) position->y += 1;
      break;
    case 5:
      world.add(entity, Team{small % 3}, Velocity{1, 2}, Uuid{7, entity.bits()});
      break;
    case 6:
      world.add<Disabled>(entity);
      break;
    default:
      world.add(entity, Health{true, small}, Position{});
  }
}

void change_ties(World& world, Entity entity, Entity other, std::uint64_t kind,
                 std::uint16_t small) {
  if (kind < 3) {
    world.set_parent(entity, is_within(world, other, entity) ? Entity() : other);
  } else if (kind < 6) {
    world.link(entity, other, Owes{std::string(small, '$')});
  } else if (kind == 6) {
    world.link<TiedTo>(entity, other);
  } else if (!world.targets<Owes>(entity).empty()) {
    world.unlink<Owes>(entity, *world.targets<Owes>(entity).begin());
  }
}

void change_the_rest(World& world, Entity entity, std::uint64_t kind, std::uint16_t small) {
  const Rules rules;
  if (kind < 3) world.emit(Key{small});
  if (kind == 3) world.set_resource(Weather{small / 8.0});
  if (kind == 4) world.remove_resource<Weather>();
  if (kind == 5) small % 3 == 0 ? rules.disable<Move>(world) : rules.enable<Move>(world);
  if (kind == 6) small % 2 == 0 ? rules.reset<NoteMoves>(world) : rules.reset<Triage>(world);
  if (kind == 7) {
    const Snapshot before = world.snapshot();
    world.destroy(world.spawn(Frozen{}));
    world.destroy(entity);
    world.spawn(Weather{});
    world.restore(before, Ids::fresh);
  }
}

}  // namespace

void play(World& world, std::uint64_t number) {
  Random random(number);
  const std::vector<Entity> all = everyone(world);
  const std::uint64_t action = random.below(32U);
  const std::uint64_t kind = random.below(8U);
  const auto small = static_cast<std::uint16_t>(random.below(12));
  if (action < 7 || all.empty()) return spawn_one(world, kind % 4, small);
  const Entity entity = all[random.below(all.size())];
  const Entity other = all[random.below(all.size())];
  if (action < 14) return change_components(world, entity, other, kind, small);
  if (action < 20) return change_ties(world, entity, other, kind, small);
  if (action < 24) return change_the_rest(world, entity, kind, small);
  if (action < 28) return Rules().run(world);
  if (action < 31) {
    world.destroy(entity);
  } else if (kind == 0) {
    world.sort<Position>([](const Position& position) { return position.x; });
  } else {
    kind == 1 ? world.make_prefab(entity) : world.instantiate(entity);
  }
}

World played_world(std::uint64_t seed, std::uint64_t steps) {
  World world({.seed = seed});
  for (std::uint64_t step = 0; step < steps; ++step) play(world, seed * 100'000 + step);
  return world;
}

std::string observe(const Snapshot& world) {
  std::string text = "tick ";
  const auto add = [&](std::uint64_t number) { text.append(std::to_string(number)).append(" "); };
  add(world.tick_count());
  world.each(
      [&](Entity entity, const Prefab*, const Disabled*) { text += world.describe(entity); });
  world.each([&](Entity entity, const Burning&) { add(entity.bits()); });
  world.each([&](Entity entity, With<Marked>) { add(entity.bits()); });
  world.each([&](Entity entity, Targets<Owes>) { add(entity.bits()); });
  world.each([&](Entity entity, Sources<Owes>) { add(entity.bits()); });
  world.each([&](Entity entity, Parent<Position>) { add(entity.bits()); });
  for (const Entity entity : world.entities_with(Team{1})) add(entity.bits());
  for (const Entity entity : world.entities_with(Name{"n"})) add(entity.bits());
  for (const Echo& echo : world.last_events<Echo>()) text += echo.word + ',';
  const auto add_resource = [&](const auto* resource) {
    text += resource == nullptr ? "none" : ConstValue::of(*resource).text();
  };
  add_resource(world.find_resource<Weather>());
  add_resource(world.find_resource<Listen>());
  add_resource(world.find_resource<NoteMoves>());
  add_resource(world.find_resource<NoteFires>());
  return text;
}

}  // namespace weft::test::game
