// JSON, read both as a scene and as a whole world.
#include "scenes/types.hpp"
#include "target.hpp"

namespace weft::test::fuzz {
namespace {

std::vector<Bytes> scene_seeds() {
  World world = knowing_world();
  const Entity ship = world.spawn(Position{1, 2}, Name{"ship"}, Burning{3}, Uuid{1, 2});
  const Entity crew = world.spawn(Health{}, Frozen{}, Follows{ship}, Disabled{});
  world.set_parent(crew, ship);
  world.link(crew, ship, Likes{2, crew});
  world.set_resource(Health{4});
  world.emit(Follows{crew});
  const std::string small = to_scene(world.snapshot(), {ship, crew});
  const std::string whole = to_json(world.snapshot());
  const Entity hold = world.spawn(awkward_cargo(ship));
  std::string wide = "\xff\xfe";
  for (const char letter : small) wide += {letter, '\0'};
  return {bytes_of(small),
          bytes_of(wide),
          bytes_of(whole),
          bytes_of("/* a */ // b\n" + to_scene(world.snapshot(), {hold, ship})),
          bytes_of(to_json(world.snapshot())),
          bytes_of(R"({"$schema": "", "entities": [
            {"name": "a", "components": {"OnFire": {"turns": 1}, "Prefab": {}}},
            {"id": "b", "parent": "a", "order": -1, "components": {"Follows": {"leader": null}}},
          ], "links": [{"relation": "Likes", "source": "a", "target": "b"}]})")};
}

bool open_json(Input input) {
  World world = knowing_world();
  world.spawn(Position{});
  const std::uint64_t before = hash(world.snapshot());
  std::vector<Entity> spawned;
  const bool accepted =
      accepts([&] { spawned = spawn_scene(world, text_of(input)); }) ||
      accepts([&] { load_json(world, text_of(input), {.max_bytes = 4U << 20U}); });
  const Snapshot after = world.snapshot();
  after.validate();
  require(accepted || hash(after) == before, "a refusal changed the world");
  if (!accepted) return false;
  World other = knowing_world();
  require(spawn_scene(other, to_scene(after, spawned)).size() == spawned.size(),
          "it does not come back from a scene");
  load_json(other, to_json(after));
  require(hash(other.snapshot()) == hash(after), "it does not come back from JSON");
  return true;
}

const Listed scenes({"scenes", scene_seeds, open_json});

}  // namespace
}  // namespace weft::test::fuzz
