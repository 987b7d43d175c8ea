// Scattered matches gathered into small aligned arrays, for vector kernels.
#pragma once

#include "weft/query/batches.hpp"
#include "weft/weft.hpp"
