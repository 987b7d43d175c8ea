#pragma once

#include <vector>

#include "harness/row.hpp"

namespace bench {

/// The rows whose names start with `json/`.
void add_json_rows(std::vector<Row>& rows);

}  // namespace bench
