// A page as C sees it.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "capi/handles.hpp"
#include "runtime/pages.hpp"

namespace weft::detail::capi {

std::vector<runtime::Need> needs_of(const weft_term* terms, std::size_t count);

struct Callback {
  weft_callback function;
  void* user;
  std::string_view system = {};  ///< Empty for a query.
  /// For the page's world, if it has one.
  std::shared_ptr<TypeHandles> handles = {};
};

/// Calls back with outer columns, and then stores what was written. False for `WEFT_STOP`.
bool show_page(const runtime::Page& page, const Callback& callback);

}  // namespace weft::detail::capi
