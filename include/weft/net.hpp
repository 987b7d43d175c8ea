// Multiplayer: networked events, replication and rollback sessions. Link weft::net.
#pragma once

#include "weft/net/rollback.hpp"
#include "weft/net/universe.hpp"
#include "weft/persist.hpp"
#include "weft/weft.hpp"
