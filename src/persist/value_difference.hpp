#pragma once

#include <functional>
#include <optional>
#include <string>

#include "weft/persist/saved_value.hpp"

namespace weft::detail {

/// Takes the text of a part on each side, and gives whether to go on.
using VisitValueDifference = std::function<bool(std::string a, std::string b)>;

/// Visits each part that differs, with `path` extended to name it. All NaNs are alike, and an empty
/// side is absent. False if it was stopped.
bool for_each_value_difference(const std::optional<SavedValue>& a,
                               const std::optional<SavedValue>& b, std::string& path,
                               const VisitValueDifference& visit);

}  // namespace weft::detail
