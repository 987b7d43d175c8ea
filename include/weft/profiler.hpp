// Per-system times and row counts, and trace files.
#pragma once

#include "weft/schedule/profiler.hpp"
#include "weft/weft.hpp"
