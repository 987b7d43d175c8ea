// The sides of the rows about binary saves. Each has a world of movers, or their bytes.
#pragma once

#include <cstddef>

#include "harness/trial.hpp"

namespace bench {

namespace weft_side {
TrialPointer save(std::size_t count);
TrialPointer load(std::size_t count);
TrialPointer hash(std::size_t count);
}  // namespace weft_side

/// Two flat vectors, and a buffer that is allocated once.
namespace bytes_side {
TrialPointer save(std::size_t count);
TrialPointer load(std::size_t count);
TrialPointer hash(std::size_t count);
}  // namespace bytes_side

}  // namespace bench
