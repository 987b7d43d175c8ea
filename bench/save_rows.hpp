#pragma once

#include <vector>

#include "harness/row.hpp"

namespace bench {

/// The rows whose names start with `save/` or `json/`.
void add_save_rows(std::vector<Row>& rows);

}  // namespace bench
