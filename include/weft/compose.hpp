// Queries as values, built from `fetch`, `zip`, `map`, `filter` and `write`.
#pragma once

#include "weft/query/compose.hpp"
#include "weft/weft.hpp"
