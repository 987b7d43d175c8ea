// One simulation over many processes, by MPI. Link weft::cluster.
#pragma once

#include "weft/cluster/cluster.hpp"
#include "weft/persist.hpp"
#include "weft/weft.hpp"
