#include "weft/persist/save.hpp"

#include "persist/files.hpp"
#include "persist/frames.hpp"
#include "persist/outline.hpp"

namespace weft {
namespace detail {
namespace {

const State& state_to_save(const Snapshot& snapshot) {
  if (!snapshot) {
    refuse(ErrorKind::misuse,
           "cannot save or hash a Snapshot that was default-constructed or moved from");
  }
  return state_of(snapshot);
}

}  // namespace

Image image_of(const Snapshot& snapshot) {
  return read_image(to_bytes(snapshot), {.max_bytes = ~std::uint64_t{0}});
}

std::vector<std::byte> write_image(const Image& image, const SaveOptions& options) {
  return write_file(outline_of(image), options);
}

std::uint64_t hash_image(const Image& image) { return hash_outline(outline_of(image)); }

}  // namespace detail

std::uint64_t hash(const Snapshot& snapshot) {
  return detail::hash_outline(detail::outline_of(detail::state_to_save(snapshot)));
}

void save(const Snapshot& snapshot, const std::filesystem::path& path, const SaveOptions& options) {
  const detail::Outline outline = detail::outline_of(detail::state_to_save(snapshot));
  detail::ReplacementFile file(path);
  detail::FrameWriter writer(detail::FileSummary::Kind::save, options, estimate_size(outline),
                             [&](std::span<const std::byte> frames) { file.write(frames); });
  write_content(writer, outline);
  writer.finish();
  file.commit();
}

std::vector<std::byte> to_bytes(const Snapshot& snapshot, const SaveOptions& options) {
  return write_file(detail::outline_of(detail::state_to_save(snapshot)), options);
}

std::vector<std::byte> delta(const Snapshot& a, const Snapshot& b, const SaveOptions& options) {
  return write_file(outline_of_delta(detail::state_to_save(a), detail::state_to_save(b)), options);
}

}  // namespace weft
