#pragma once

#include <vector>

#include "harness/row.hpp"

namespace bench {

void add_mod_rows(std::vector<Row>& rows);

}  // namespace bench
