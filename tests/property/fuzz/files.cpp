// Saves, deltas and replays. An input is a file's content, which gets the right checksums here,
// unless it starts as a whole file does.
#include "persist/content.hpp"
#include "support/game.hpp"
#include "target.hpp"

namespace weft::test::fuzz {
namespace {

using namespace weft::test::game;
using Kind = detail::FileSummary::Kind;

LoadOptions little_memory() { return {.drop_unknown_types = true, .max_bytes = 4U << 20U}; }

Bytes file_of(Input input, Kind kind) {
  if (text_of(input).starts_with("\x89WEFT")) return {input.begin(), input.end()};
  return file_with(kind, [&](detail::Sink& sink) { sink.write(input); }, {.compression = 0});
}

/// The content of each, and the last also whole.
std::vector<Bytes> seeds_from(Bytes (*make)(World& world, const SaveOptions& options)) {
  std::vector<Bytes> seeds;
  for (const std::uint64_t steps : {0U, 10U, 40U, 120U}) {
    World world = played_world(steps == 120 ? 1 : 3, steps);
    seeds.push_back(content_of(make(world, {})));
  }
  World world = played_world(1, 120);
  seeds.push_back(make(world, {.compression = 1}));
  return seeds;
}

/// What was accepted must be a sound world, which can be saved and can go on.
void check_playable(World& world) {
  world.validate();
  const Snapshot loaded = world.snapshot();
  load_bytes(world, to_bytes(loaded));
  require(hash(world.snapshot()) == hash(loaded), "it does not come back from a save");
  world.destroy(world.spawn(Position{}, Burning{}));
  // The other rules trust their numbers, which an input may make overflow.
  Schedule<Move, NoteMoves, NoteFires, Triage>().run(world);
  world.destroy_all<Position>();
  world.validate();
}

/// A refusal must change nothing.
template <class Open>
bool opens_into(World& world, const Open& open) {
  const std::uint64_t before = hash(world.snapshot());
  const bool accepted = accepts(open);
  require(accepted || hash(world.snapshot()) == before, "a refusal changed the world");
  if (accepted) check_playable(world);
  return accepted;
}

const Listed saves({
    "saves",
    [] {
      return seeds_from([](World& world, const SaveOptions& options) {
        return to_bytes(world.snapshot(), options);
      });
    },
    [](Input input) {
      const Bytes file = file_of(input, Kind::save);
      detail::Image image;
      if (accepts([&] { image = detail::read_image(file, little_memory()); })) {
        const detail::Image again =
            detail::read_image(detail::write_image(image, {.compression = 1}));
        require(detail::hash_image(again) == detail::hash_image(image), "its image changes");
      }
      World world = knowing_world();
      world.spawn(Position{1, 2});
      return opens_into(world, [&] { load_bytes(world, file, little_memory()); });
    },
});

const Snapshot& base() {
  static const Snapshot made = [] {
    World world = knowing_world();
    load_bytes(world, to_bytes(played_world(1, 100).snapshot()));
    return world.snapshot();
  }();
  return made;
}

const Listed deltas({
    "deltas",
    [] {
      std::vector<Bytes> seeds;
      World world(base());
      for (std::uint64_t step = 0; step < 64; ++step) {
        play(world, step);
        if ((step & (step + 1)) == 0) seeds.push_back(content_of(delta(base(), world.snapshot())));
      }
      seeds.push_back(delta(base(), world.snapshot(), {.compression = 1}));
      return seeds;
    },
    [](Input input) {
      const Bytes file = file_of(input, Kind::delta);
      accepts([&] { detail::verify(file, little_memory()); });
      World world(base());
      return opens_into(world, [&] { apply(world, file, little_memory()); });
    },
});

const Listed replays({
    "replays",
    [] {
      return seeds_from([](World& world, const SaveOptions& options) {
        ReplayRecorder recorder(3);
        for (int tick = 0; tick < 6; ++tick) {
          world.emit(Key{tick});
          if (tick % 2 == 0) world.emit(Echo{"hello"});
          recorder.run(world, Schedule<Move, NoteMoves>());
        }
        return recorder.to_bytes(world, options);
      });
    },
    [](Input input) {
      const Bytes file = file_of(input, Kind::replay);
      World world = knowing_world();
      const bool accepted = accepts([&] {
        const Replay replay(file, little_memory());
        replay.start(world);
        for (int left = 20; left > 0 && replay.step(world, Schedule<Move, NoteMoves>());) --left;
      });
      check_playable(world);
      return accepted;
    },
});

}  // namespace
}  // namespace weft::test::fuzz
