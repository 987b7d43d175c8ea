#pragma once

#include <cstddef>

#include "query/rows.hpp"

namespace weft::detail {

/// Lists the next `budget` matches of a pass, and moves the system's place past them.
void choose_rows(Pass& pass, std::size_t budget, SystemRecord& record, Vector<Span>& spans);

/// Records that a system with change filters has seen these rows.
void mark_seen(const Pass& pass, Store& system, const Vector<Span>& spans);

}  // namespace weft::detail
