// One frame at a time, to and from zstd. The JavaScript build defines these in its own way.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace weft::detail {

/// What a codec keeps from one frame to the next. It starts empty.
using CodecState = std::shared_ptr<void>;

/// The compressed form, which is in `scratch`, or else `content` itself.
std::span<const std::byte> compress(CodecState& state, std::span<const std::byte> content,
                                    int level, std::vector<std::byte>& scratch);

/// False unless `stored` comes to exactly the size of `content`.
bool decompress(CodecState& state, std::span<const std::byte> stored, std::span<std::byte> content);

}  // namespace weft::detail
