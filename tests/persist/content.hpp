// Between a binary file and its content.
#pragma once

#include <cstddef>
#include <vector>

#include "persist/frames.hpp"

namespace weft::test {

inline std::vector<std::byte> content_of(const std::vector<std::byte>& file) {
  const LoadOptions options;
  detail::FrameReader reader(file, options);
  std::vector<std::byte> content(reader.remaining());
  reader.read(content);
  return content;
}

/// With the right checksums, whatever `write` puts in it.
template <class Write>
std::vector<std::byte> file_with(detail::FileSummary::Kind kind, const Write& write,
                                 const SaveOptions& options = {.compression = 1}) {
  detail::FrameWriter writer(kind, options, 0);
  write(writer);
  return writer.finish();
}

}  // namespace weft::test
