// The global heap, counted and able to run out. A program that uses this links weft_test_heap.
#pragma once

#include <cstddef>

namespace weft::test::heap {

/// How many have succeeded so far, on any thread.
std::size_t allocations();
std::size_t live_blocks();

/// Lets `count` more allocations of this thread through; every later one throws `std::bad_alloc`.
void fail_after(std::size_t count);
void stop_failing();

}  // namespace weft::test::heap
