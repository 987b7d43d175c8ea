// A spatial grid, for finding the entities near a point.
#pragma once

#include "weft/schedule/grid.hpp"
#include "weft/weft.hpp"
