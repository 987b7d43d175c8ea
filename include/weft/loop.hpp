// A main loop that runs a schedule at a fixed step.
#pragma once

#include "weft/schedule/loop.hpp"
#include "weft/weft.hpp"
