#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <weft/persist/image.hpp>

#include "options.hpp"

namespace command {

using weft::detail::FileSummary;
using weft::detail::Image;

struct Failure : std::runtime_error {
  Failure(Status exit_status, const std::string& message)
      : std::runtime_error(message), status(exit_status) {}

  Status status;
};

Status status_of(const weft::Error& error) noexcept;

struct OpenFile {
  std::size_t size = 0;
  std::optional<FileSummary> binary;  ///< Empty for JSON.
  std::optional<Image> image;         ///< Empty for a delta, which holds no whole world.
};

/// Reads and checks all of a file of any kind. A `Failure` starts with its path.
OpenFile open_file(const std::string& path, const Options& options);
Image open_world(const std::string& path, const Options& options);
Image world_of(OpenFile file, const std::string& path);

/// To standard output. It throws as soon as that fails.
void print(std::string_view text);

}  // namespace command
