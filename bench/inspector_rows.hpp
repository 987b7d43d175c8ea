#pragma once

#include <vector>

#include "harness/row.hpp"

namespace bench {

/// The rows whose names start with `inspector/`.
void add_inspector_rows(std::vector<Row>& rows);

}  // namespace bench
