#pragma once

#include <span>
#include <string_view>

namespace weft::detail::inspector {

struct PageFile {
  std::string_view name;
  std::string_view text;
};

/// The build makes this from the folder `page`.
std::span<const PageFile> page_files() noexcept;

}  // namespace weft::detail::inspector
