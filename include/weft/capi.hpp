// For a C++ program that shares its world with C code. Link weft::capi.
#pragma once

#include "weft/capi/handles.hpp"
#include "weft/weft.hpp"
