#pragma once

#include <ostream>
#include <span>

#include "harness/runner.hpp"

namespace bench {

/// An SVG picture with a bar for each row that EnTT entered: how many times better Weft's figure
/// is.
void draw_chart(std::ostream& out, std::span<const Result> results);

}  // namespace bench
