// The container of every binary file: a header, then the content in frames that are compressed and
// checksummed one by one, so that each is handled while it is in the cache. See
// docs/save-format.md.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "persist/allowance.hpp"
#include "persist/compression.hpp"
#include "persist/sink.hpp"
#include "weft/persist/image.hpp"

namespace weft::detail {

inline constexpr unsigned char file_magic[8] = {0x89, 'W', 'E', 'F', 'T', '\r', '\n', 0x1a};
inline constexpr std::size_t file_header_bytes = 24;
inline constexpr std::size_t frame_header_bytes = 9;
inline constexpr std::size_t frame_checksum_bytes = 8;
inline constexpr std::size_t max_frame_content = std::size_t{1} << 17;
/// The level for a file, unless its options set one.
inline constexpr int file_compression = 1;

enum FrameFlag : std::uint8_t { frame_compressed = 1, frame_last = 2 };

class FrameWriter final : public Sink {
 public:
  using Drain = std::function<void(std::span<const std::byte>)>;

  /// `expected` is about how much content will come. `drain`, if given, takes the finished frames.
  FrameWriter(FileSummary::Kind kind, const SaveOptions& options, std::uint64_t expected,
              Drain drain = {});

  void write(std::span<const std::byte> content) override;
  /// Gives what has not been drained.
  std::vector<std::byte> finish();

 private:
  void open_frame();
  void seal_frame(bool last);
  bool compress_frame();

  const SaveOptions& options_;
  int level_;
  Drain drain_;
  std::vector<std::byte> bytes_;
  std::vector<std::byte> compressed_;
  CodecState compressor_;
  std::size_t frame_ = 0;  ///< Where the open frame starts.
  std::uint64_t chain_ = 0;
  std::uint64_t written_ = 0;
  std::uint64_t expected_;
};

/// Gives no byte before it has checked its frame.
class FrameReader : public Allowance {
 public:
  FrameReader(std::span<const std::byte> file, const LoadOptions& options);

  [[nodiscard]] const FileSummary& summary() const noexcept { return summary_; }
  [[nodiscard]] FileSummary::Kind kind() const noexcept { return summary_.kind; }
  [[nodiscard]] std::uint64_t remaining() const noexcept { return later_ + content_.size(); }

  void read(std::span<std::byte> to);
  /// Valid until the next read.
  std::span<const std::byte> take(std::uint64_t size);

  std::uint64_t number();
  std::uint32_t small_number();
  /// Of things that each take at least `least` bytes here, and `memory` once they are read.
  std::uint32_t count(std::uint64_t least, std::uint64_t memory);
  std::uint64_t word() { return read_number(take(8).data(), 8); }
  std::string text();

  /// Fails unless there is room for that much.
  void expect(std::uint64_t count, std::uint64_t size) const;

  /// Checks the frames that are left. Unless `whole`, they may have content.
  void finish(bool whole = true);

 private:
  void next_frame();

  const LoadOptions& options_;
  std::span<const std::byte> file_;
  FileSummary summary_;
  std::size_t next_ = file_header_bytes;
  std::span<const std::byte> content_;  ///< What is left of the open frame.
  std::uint64_t later_;                 ///< In the frames after it.
  std::uint64_t chain_;
  std::vector<std::byte> expanded_;
  std::vector<std::byte> joined_;
  CodecState decompressor_;
};

}  // namespace weft::detail
