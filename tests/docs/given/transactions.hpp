#pragma once

#include "components.hpp"

struct Mesh {};

Mesh load_mesh(const char* path);
