#pragma once

#include <cstddef>

#include "harness/trial.hpp"

/// No library at all: flat vectors, one set a table, one loop a system, AVX2 where the CPU has it.
namespace bench::arrays_side {

TrialPointer move(std::size_t count, std::size_t table_count);
TrialPointer frame(std::size_t count);

}  // namespace bench::arrays_side
