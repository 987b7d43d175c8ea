#pragma once

#include <ostream>
#include <span>

#include "harness/runner.hpp"

namespace bench {

/// Every form of every side, with its spread and checksum.
void print_details(std::ostream& out, const Result& result);

/// A Markdown table: each library's best median, and each ratio beside its target.
void print_summary(std::ostream& out, std::span<const Result> results);

}  // namespace bench
