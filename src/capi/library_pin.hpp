#pragma once

#include <memory>

#include "weft/weft.h"

namespace weft::detail::capi {

/// Keeps loaded the shared library that has a function, if one does.
std::shared_ptr<void> pin_library(weft_callback function);

}  // namespace weft::detail::capi
