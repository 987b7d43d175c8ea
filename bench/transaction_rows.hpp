#pragma once

#include <vector>

#include "harness/row.hpp"

namespace bench {

/// The rows whose names start with `tx/`.
void add_transaction_rows(std::vector<Row>& rows);

}  // namespace bench
