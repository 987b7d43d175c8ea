#pragma once

#include "options.hpp"

namespace swarm {

/// A whole run as one rank of an MPI job. The first prints for all.
void run_as_rank(const Options& options);

}  // namespace swarm
