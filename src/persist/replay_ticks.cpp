#include "persist/replay_ticks.hpp"

#include "persist/outline.hpp"

namespace weft::detail {

ReplayTicks read_replay_ticks(FrameReader& input) {
  ReplayTicks replay;
  replay.shapes = read_shapes(input);
  for (std::uint32_t left = input.count(2, 2 * sizeof(ListedType)); left != 0; --left) {
    replay.types.push_back({input.text(), input.small_number(), saved_input});
    require(replay.types.back().shape < replay.shapes.size(), replay.types.back().name,
            " has no listed shape");
  }
  replay.ticks.resize(input.count(2, sizeof(ReplayTick)));
  for (ReplayTick& tick : replay.ticks) {
    tick.inputs.resize(input.count(2, sizeof(ReplayInput)));
    for (ReplayInput& given : tick.inputs) {
      given.type = input.small_number();
      require(given.type < replay.types.size(), "an input is of a type that is not listed");
      given.events =
          read_values(input, replay.shapes, replay.types[given.type], input.small_number());
    }
    const std::uint64_t hashes = input.number();
    require(hashes <= 1, "a tick has more than one hash");
    if (hashes != 0) tick.hash = input.word();
  }
  return replay;
}

void write_replay_ticks(Sink& sink, std::span<const SavedShape> shapes,
                        std::span<const ListedType> types, std::span<const ReplayTick> ticks) {
  write_shapes(sink, shapes);
  sink.number(types.size());
  for (const ListedType& type : types) {
    sink.text(type.name);
    sink.number(type.shape);
  }
  sink.number(ticks.size());
  for (const ReplayTick& tick : ticks) {
    sink.number(tick.inputs.size());
    for (const ReplayInput& given : tick.inputs) {
      sink.number(given.type);
      sink.number(given.events.count);
      write_values(sink, shapes, types[given.type].shape, given.events);
    }
    sink.number(tick.hash ? 1 : 0);
    if (tick.hash) sink.word(*tick.hash);
  }
}

}  // namespace weft::detail
