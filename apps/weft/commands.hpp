#pragma once

#include "options.hpp"

namespace command {

Status info(const Options& options);
Status dump(const Options& options);
Status query(const Options& options);
Status diff(const Options& options);
Status convert(const Options& options);
Status verify(const Options& options);
Status inspect(const Options& options);

}  // namespace command
