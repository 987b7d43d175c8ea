// What a replay file has after the save that it starts from.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "persist/read.hpp"

namespace weft::detail {

struct ReplayInput {
  std::uint32_t type;
  SavedValues events;
};

/// The world just before a tick.
struct ReplayTick {
  std::vector<ReplayInput> inputs;
  std::optional<std::uint64_t> hash;  ///< With the inputs waiting.
};

struct ReplayTicks {
  std::vector<SavedShape> shapes;
  std::vector<ListedType> types;
  std::vector<ReplayTick> ticks;  ///< From the one after the save's.
};

ReplayTicks read_replay_ticks(FrameReader& input);
void write_replay_ticks(Sink& sink, std::span<const SavedShape> shapes,
                        std::span<const ListedType> types, std::span<const ReplayTick> ticks);

}  // namespace weft::detail
