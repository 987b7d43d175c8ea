#pragma once

#include <cstddef>

namespace weft::test {

/// Grows with each use of the global heap, on any thread, from the first call on.
std::size_t heap_allocations();

}  // namespace weft::test
