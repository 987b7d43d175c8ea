#include "files.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <vector>

#include "persist/json_image.hpp"
#include "progress.hpp"

namespace command {
namespace {

std::vector<std::byte> read_standard_input(std::uint64_t max_bytes) {
  std::vector<std::byte> bytes;
  std::byte block[1U << 16U];
  while (const std::size_t count = std::fread(block, 1, sizeof(block), stdin)) {
    if (count > max_bytes - bytes.size()) {
      throw weft::Error(weft::ErrorKind::limit, "the input is longer than max_bytes");
    }
    bytes.insert(bytes.end(), block, block + count);
  }
  if (std::ferror(stdin) != 0) throw weft::Error(weft::ErrorKind::file, std::strerror(errno));
  return bytes;
}

/// Whether a person could have meant it as JSON, in any encoding.
bool may_be_json(std::string_view text) {
  using namespace std::string_view_literals;
  const std::size_t first = text.find_first_not_of(" \t\r\n\0\xef\xbb\xbf\xfe\xff"sv);
  return first != std::string_view::npos && "{[/"sv.find(text[first]) != std::string_view::npos;
}

OpenFile read_any(const std::string& path, const Options& options) {
  Progress progress("reading " + path, options.progress);
  const std::vector<std::byte> bytes = path == "-"
                                           ? read_standard_input(options.max_bytes)
                                           : weft::detail::read_file(path, options.max_bytes);
  const weft::LoadOptions load{.max_bytes = options.max_bytes, .progress = progress.callback()};
  const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  OpenFile file{bytes.size(), weft::detail::summarise(bytes), {}};
  if (file.binary && file.binary->kind == FileSummary::Kind::delta) {
    weft::detail::verify(bytes, load);
  } else if (file.binary) {
    file.image = weft::detail::read_image(bytes, load);
  } else if (may_be_json(text)) {
    file.image = weft::detail::read_json_image(text, load);
  } else {
    throw weft::Error(weft::ErrorKind::corrupt,
                      text.empty() ? "the file is empty" : "this is neither a Weft save nor JSON");
  }
  return file;
}

}  // namespace

Status status_of(const weft::Error& error) noexcept {
  return error.kind() == weft::ErrorKind::file ? Status::file : Status::invalid;
}

OpenFile open_file(const std::string& path, const Options& options) {
  try {
    return read_any(path, options);
  } catch (const weft::Error& error) {
    std::string message = error.what();
    if (message.find("max_bytes") != std::string::npos) message += "; --max-size raises that";
    const bool names_path = error.kind() == weft::ErrorKind::file && path != "-";
    throw Failure(status_of(error), names_path ? message : path + ": " + message);
  }
}

Image open_world(const std::string& path, const Options& options) {
  return world_of(open_file(path, options), path);
}

Image world_of(OpenFile file, const std::string& path) {
  if (!file.image) throw Failure(Status::invalid, path + ": this is a delta, not a whole world");
  return std::move(*file.image);
}

void print(std::string_view text) {
  if (std::cout << text) return;
  throw Failure(Status::file, std::string("cannot write the output: ") + std::strerror(errno));
}

}  // namespace command
