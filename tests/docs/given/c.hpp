#pragma once

#include <dlfcn.h>
#include <weft/capi.hpp>

#include "world.hpp"

struct Ship {};
WEFT_REFLECT(Ship);
