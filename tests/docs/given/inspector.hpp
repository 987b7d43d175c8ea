#pragma once

#include "world.hpp"
