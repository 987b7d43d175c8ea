#pragma once

#include <vector>

#include "harness/row.hpp"

namespace bench {

/// Replication and rollback over loopback, and a cluster on this machine.
void add_net_rows(std::vector<Row>& rows);

}  // namespace bench
