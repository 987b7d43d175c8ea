// Watchers and diffs: a watcher lists every change in order, and a diff gives their net result.
#include <cstdio>
#include <optional>
#include <weft/weft.hpp>

struct Name {
  const char* text = "";
};

struct Health {
  int points = 0;
};

const char* word_for(weft::Change::Kind kind) {
  if (kind == weft::Change::added) return "added";
  return kind == weft::Change::removed ? "removed" : "modified";
}

int main() {
  weft::World world;
  const weft::Entity elf = world.spawn(Name{"elf"}, Health{8});
  const weft::Entity dwarf = world.spawn(Name{"dwarf"}, Health{10});
  const weft::Entity ghost = world.spawn(Name{"ghost"});
  const auto name = [&](weft::Entity entity) { return world.get<const Name>(entity).text; };

  weft::Watcher watcher = world.watch<Health>();
  const weft::Snapshot before = world.snapshot();

  world.get<Health>(elf).points -= 3;
  world.get<Health>(dwarf).points -= 1;
  world.get<Health>(dwarf).points += 1;
  world.add(ghost, Health{1});
  world.remove<Health>(ghost);

  while (const std::optional<weft::Change> change = watcher.poll()) {
    if (change->kind == weft::Change::overflow) continue;  // It names no entity.
    std::printf("watcher: %s %s\n", name(change->entity), word_for(change->kind));
  }

  const weft::Diff net = weft::diff<Health>(before, world.snapshot());
  std::printf("diff: %zu added, %zu removed\n", net.added.size(), net.removed.size());
  for (const weft::Entity entity : net.modified) std::printf("diff: %s modified\n", name(entity));
}
