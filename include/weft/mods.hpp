// Sandboxed WebAssembly mods. Link weft::mods.
#pragma once

#include "weft/mods/mod.hpp"
#include "weft/weft.hpp"
