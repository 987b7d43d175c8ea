#pragma once

#include "world.hpp"

extern weft::Entity car;
