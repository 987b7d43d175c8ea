// Makes one call while something fails.
#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <new>
#include <string>

#include "support/counting_resource.hpp"
#include "support/heap.hpp"
#include "support/tracked.hpp"

namespace weft::test {

/// A world's memory resource, the global heap, or the copying of a component.
enum class Fault : std::uint8_t { allocation, heap, copy };

inline std::string name_of(Fault fault, int allowed) {
  constexpr const char* names[] = {"allocation ", "heap allocation ", "copy "};
  return std::string(names[static_cast<int>(fault)]).append(std::to_string(allowed));
}

/// For a world under this fault. The counting resource would itself use the heap.
inline WorldOptions options_for(Fault fault, CountingResource& memory) {
  return {.memory = fault == Fault::heap ? nullptr : &memory};
}

inline void expect_no_leak(const std::function<void()>& scope) {
  const std::size_t blocks = heap::live_blocks();
  scope();
  if (!testing::Test::HasFailure()) {  // A failure's report stays on the heap.
    EXPECT_EQ(heap::live_blocks(), blocks) << "a leak";
  }
}

/// The first `allowed` succeed, and all after them fail. What it throws must suit the fault.
inline bool gets_through(const std::function<void()>& call, CountingResource& memory, Fault fault,
                         int allowed) {
  const auto stop = [&] {
    memory.stop_failing();
    heap::stop_failing();
    Census::stop_failing();
  };
  if (fault == Fault::allocation) memory.fail_after(static_cast<std::size_t>(allowed));
  if (fault == Fault::heap) heap::fail_after(static_cast<std::size_t>(allowed));
  if (fault == Fault::copy) Census::fail_after(allowed);
  try {
    call();
    stop();
    return true;
  } catch (const Error& error) {
    stop();
    EXPECT_EQ(error.kind(), ErrorKind::memory) << error.what();
    EXPECT_NE(fault, Fault::copy) << error.what();
  } catch (const std::bad_alloc&) {
    stop();
    EXPECT_EQ(fault, Fault::heap);
  } catch (const CopyFailure&) {
    stop();
    EXPECT_EQ(fault, Fault::copy);
  }
  return false;
}

}  // namespace weft::test
