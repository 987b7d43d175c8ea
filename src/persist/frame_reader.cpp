#include <algorithm>

#include "persist/checksum.hpp"
#include "persist/frames.hpp"
#include "persist/refuse.hpp"
#include "persist/shapes.hpp"

namespace weft::detail {
namespace {

struct FrameHeader {
  std::size_t stored;
  std::size_t content;
  unsigned flags;
};

FrameHeader frame_at(std::span<const std::byte> file, std::size_t offset) noexcept {
  return {static_cast<std::size_t>(read_number(&file[offset], 4)),
          static_cast<std::size_t>(read_number(&file[offset + 4], 4)),
          static_cast<unsigned>(file[offset + 8])};
}

template <class... Parts>
void require_undamaged(bool holds, const Parts&... parts) {
  if (!holds) refuse(ErrorKind::corrupt, "the save is damaged: ", parts...);
}

FileSummary summary_of_save(std::span<const std::byte> file) {
  const std::optional<FileSummary> summary = summarise(file);
  if (summary) return *summary;
  if (file.empty()) refuse(ErrorKind::corrupt, "the save is empty");
  if (file[0] == std::byte{'{'}) {
    refuse(ErrorKind::corrupt,
           "this is JSON, not a binary save; load_json reads it, and `weft convert` converts it");
  }
  refuse(ErrorKind::corrupt, "this is no binary save of Weft's, or its start is damaged");
}

}  // namespace

std::optional<FileSummary> summarise(std::span<const std::byte> bytes) {
  if (bytes.size() < sizeof(file_magic) ||
      std::memcmp(bytes.data(), file_magic, sizeof(file_magic)) != 0) {
    return std::nullopt;
  }
  require_undamaged(bytes.size() >= file_header_bytes, "it is cut short");
  require_undamaged(checksum(bytes.first(16)) == read_number(&bytes[16], 8),
                    "its header has the wrong checksum");
  FileSummary summary;
  summary.format = static_cast<std::uint32_t>(read_number(&bytes[8], 4));
  if (summary.format > save_format) {
    refuse(ErrorKind::misuse, "the save is in format ", summary.format,
           ", which is newer than format ", save_format, " that this Weft reads; upgrade Weft");
  }
  const std::uint64_t kind = read_number(&bytes[12], 4);
  require(summary.format != 0 && kind <= static_cast<std::uint8_t>(FileSummary::Kind::replay),
          "it is of no known format or kind");
  summary.kind = static_cast<FileSummary::Kind>(kind);

  constexpr std::size_t overhead = frame_header_bytes + frame_checksum_bytes;
  std::size_t offset = file_header_bytes;
  for (bool last = false; !last;) {
    require_undamaged(bytes.size() - offset >= overhead, "it is cut short");
    const FrameHeader frame = frame_at(bytes, offset);
    const bool compressed = (frame.flags & frame_compressed) != 0;
    require_undamaged(
        frame.flags <= (frame_compressed | frame_last) && frame.content <= max_frame_content &&
            (compressed ? frame.stored < frame.content : frame.stored == frame.content),
        "the frame at byte ", offset, " has an impossible size");
    require_undamaged(frame.stored <= bytes.size() - offset - overhead, "it is cut short");
    summary.compressed = summary.compressed || compressed;
    summary.content_bytes += frame.content;
    offset += overhead + frame.stored;
    last = (frame.flags & frame_last) != 0;
  }
  require_undamaged(offset == bytes.size(), bytes.size() - offset, " bytes follow its end");
  return summary;
}

FrameReader::FrameReader(std::span<const std::byte> file, const LoadOptions& options)
    : Allowance(options.max_bytes),
      options_(options),
      file_(file),
      summary_(summary_of_save(file)),
      later_(summary_.content_bytes),
      chain_(read_number(&file[16], 8)) {
  if (later_ > options.max_bytes) {
    refuse(ErrorKind::limit, "the save holds ", later_, " bytes, and LoadOptions::max_bytes is ",
           options.max_bytes);
  }
}

void FrameReader::next_frame() {
  const FrameHeader frame = frame_at(file_, next_);
  const std::span whole = file_.subspan(next_, frame_header_bytes + frame.stored);
  chain_ = checksum(whole, chain_);
  require_undamaged(chain_ == read_number(&file_[next_ + whole.size()], frame_checksum_bytes),
                    "the frame at byte ", next_, " has the wrong checksum");
  content_ = whole.subspan(frame_header_bytes);
  if ((frame.flags & frame_compressed) != 0) {
    expanded_.resize(frame.content);
    require(decompress(decompressor_, content_, expanded_), "the frame at byte ", next_,
            " does not decompress to its size");
    content_ = expanded_;
  }
  next_ += whole.size() + frame_checksum_bytes;
  later_ -= frame.content;
  if (options_.progress) options_.progress(next_, file_.size());
}

void FrameReader::read(std::span<std::byte> to) {
  expect(to.size(), 1);
  while (!to.empty()) {
    while (content_.empty()) next_frame();
    const std::size_t size = std::min(to.size(), content_.size());
    std::memcpy(to.data(), content_.data(), size);
    content_ = content_.subspan(size);
    to = to.subspan(size);
  }
}

std::span<const std::byte> FrameReader::take(std::uint64_t size) {
  const auto wanted = static_cast<std::size_t>(size);
  if (size <= content_.size()) [[likely]] {
    return std::exchange(content_, content_.subspan(wanted)).first(wanted);
  }
  expect(size, 1);
  if (joined_.size() < wanted) {
    charge(wanted - joined_.size(), 1);
    joined_ = std::vector<std::byte>(wanted);
  }
  read({joined_.data(), wanted});
  return {joined_.data(), wanted};
}

std::uint64_t FrameReader::number() {
  std::uint64_t value = 0;
  for (unsigned shift = 0;; shift += 7) {
    const auto byte = static_cast<std::uint64_t>(take(1)[0]);
    require(shift < 63 || byte <= 1, "a number has more than 64 bits");
    value |= (byte & 0x7f) << shift;
    if (byte < 0x80) return value;
  }
}

std::uint32_t FrameReader::small_number() {
  const std::uint64_t value = number();
  require(value <= none, "a count or an index has more than 32 bits");
  return static_cast<std::uint32_t>(value);
}

std::uint32_t FrameReader::count(std::uint64_t least, std::uint64_t memory) {
  const std::uint32_t value = small_number();
  expect(value, least);
  charge(value, memory);
  return value;
}

std::string FrameReader::text() {
  const std::uint32_t size = count(1, 1);
  if (size > max_name_bytes) {
    refuse(ErrorKind::limit, "a name in a save cannot have more than ", max_name_bytes, " bytes");
  }
  const std::span bytes = take(size);
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

void FrameReader::expect(std::uint64_t count, std::uint64_t size) const {
  require(size == 0 || count <= remaining() / size, "it ends before all that it announces");
}

void FrameReader::finish(bool whole) {
  require(!whole || remaining() == 0, "it goes on after its end");
  while (next_ != file_.size()) next_frame();
}

}  // namespace weft::detail
