// Saves, scenes, hashes, deltas and replays. Link weft::persist.
#pragma once

#include "weft/persist/difference.hpp"
#include "weft/persist/replay.hpp"
#include "weft/persist/save.hpp"
#include "weft/persist/saved_value.hpp"
#include "weft/persist/text.hpp"
#include "weft/weft.hpp"
