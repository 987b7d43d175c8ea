#pragma once

#include <vector>

#include "harness/row.hpp"

namespace bench {

/// Every workload, with its sides and its targets, in the order they run.
std::vector<Row> all_rows();

}  // namespace bench
