#pragma once

#include "components.hpp"

struct Frozen {};
