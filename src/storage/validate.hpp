// The parts of `validate`.
#pragma once

#include <cstdint>

#include "storage/state.hpp"

namespace weft::detail {

template <class... Parts>
void expect(bool holds, const Parts&... parts) {
  if (!holds) fail(ErrorKind::corrupt, "validate: ", parts...);
}

/// Also checks the marks.
std::uint32_t count_pages(const PageMap& map);

/// The hierarchy, links and indexes, of a state that is otherwise valid.
void validate_ties(const State& state);

}  // namespace weft::detail
