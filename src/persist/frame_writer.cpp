#include <algorithm>

#if defined(__linux__)
#include <sys/mman.h>
#endif

#include "persist/checksum.hpp"
#include "persist/frames.hpp"
#include "persist/refuse.hpp"

namespace weft::detail {
namespace {

constexpr int highest_compression = 19;

/// Faulting in a large buffer by small pages costs several times more than filling it.
void ask_for_huge_pages([[maybe_unused]] std::byte* first, [[maybe_unused]] std::size_t size) {
#if defined(__linux__)
  constexpr std::size_t huge = std::size_t{2} << 20;
  const std::size_t skipped = (huge - reinterpret_cast<std::uintptr_t>(first) % huge) % huge;
  if (size >= skipped + huge)
    madvise(first + skipped, (size - skipped) / huge * huge, MADV_HUGEPAGE);
#endif
}

}  // namespace

FrameWriter::FrameWriter(FileSummary::Kind kind, const SaveOptions& options, std::uint64_t expected,
                         Drain drain)
    : options_(options),
      level_(options.compression.value_or(drain ? file_compression : 0)),
      drain_(std::move(drain)),
      expected_(expected) {
  if (level_ < 0 || level_ > highest_compression) {
    refuse(ErrorKind::misuse, "SaveOptions::compression must be from 0 to ",
           unsigned{highest_compression});
  }
  if (!drain_ && level_ == 0) {
    bytes_.reserve(static_cast<std::size_t>(expected + expected / 1024 + 64));
    ask_for_huge_pages(bytes_.data(), bytes_.capacity());
  }
  for (const unsigned char letter : file_magic) bytes_.push_back(std::byte{letter});
  append_number(bytes_, save_format, 4);
  append_number(bytes_, static_cast<std::uint8_t>(kind), 4);
  chain_ = checksum(bytes_);
  append_number(bytes_, chain_, 8);
  open_frame();
}

void FrameWriter::open_frame() {
  frame_ = bytes_.size();
  bytes_.resize(frame_ + frame_header_bytes);
}

bool FrameWriter::compress_frame() {
  const std::span content = std::span(bytes_).subspan(frame_ + frame_header_bytes);
  const std::span stored = compress(compressor_, content, level_, compressed_);
  if (stored.size() >= content.size()) return false;
  std::memcpy(content.data(), stored.data(), stored.size());
  bytes_.resize(frame_ + frame_header_bytes + stored.size());
  return true;
}

void FrameWriter::seal_frame(bool last) {
  const std::size_t content = bytes_.size() - frame_ - frame_header_bytes;
  const bool compressed = level_ != 0 && compress_frame();
  const std::span frame = std::span(bytes_).subspan(frame_);
  write_number(frame.data(), frame.size() - frame_header_bytes, 4);
  write_number(frame.data() + 4, content, 4);
  frame[8] = static_cast<std::byte>((compressed ? frame_compressed : 0) | (last ? frame_last : 0));
  chain_ = checksum(frame, chain_);
  append_number(bytes_, chain_, frame_checksum_bytes);
  if (drain_) {
    drain_(bytes_);
    bytes_.clear();
  }
  written_ += content;
  if (options_.progress)
    options_.progress(written_, last ? written_ : std::max(written_, expected_));
}

void FrameWriter::write(std::span<const std::byte> content) {
  for (;;) {
    const std::size_t room = frame_ + frame_header_bytes + max_frame_content - bytes_.size();
    const std::span part = content.first(std::min(room, content.size()));
    bytes_.insert(bytes_.end(), part.begin(), part.end());
    content = content.subspan(part.size());
    if (content.empty()) return;
    seal_frame(false);
    open_frame();
  }
}

std::vector<std::byte> FrameWriter::finish() {
  seal_frame(true);
  return std::move(bytes_);
}

}  // namespace weft::detail
