// The JSON API. See docs/inspector-api.md.
#pragma once

#include <memory>
#include <string>

#include "inspector/frame.hpp"
#include "inspector/request.hpp"

namespace weft::detail::inspector {

class Host;

/// What is inspected: a running world, or else a save.
struct Subject {
  std::shared_ptr<Host> host = {};
  std::shared_ptr<const Frame> save = {};
  std::string title = {};
};

/// Any number of threads may call it at once. It throws for a bad request.
Reply answer(const Subject& subject, const Request& request);

}  // namespace weft::detail::inspector
