#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <span>

namespace weft::detail {

/// A temporary file beside the one that it will replace. It is removed unless it is committed.
class ReplacementFile {
 public:
  explicit ReplacementFile(const std::filesystem::path& path);
  ReplacementFile(const ReplacementFile&) = delete;
  ReplacementFile& operator=(const ReplacementFile&) = delete;
  ~ReplacementFile();

  void write(std::span<const std::byte> bytes);
  /// Syncs it, and renames it.
  void commit();

 private:
  std::filesystem::path path_;
  std::filesystem::path temporary_;
  std::FILE* file_ = nullptr;
};

}  // namespace weft::detail
