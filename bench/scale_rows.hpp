#pragma once

#include <vector>

#include "harness/row.hpp"

namespace bench {

/// Other sizes of world and schedule, and other builds, than the targets are stated for.
void add_scale_rows(std::vector<Row>& rows);

}  // namespace bench
