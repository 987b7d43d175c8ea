#include "persist/compression.hpp"

#include <zstd.h>

#include "persist/refuse.hpp"

namespace weft::detail {

std::span<const std::byte> compress(CodecState& state, std::span<const std::byte> content,
                                    int level, std::vector<std::byte>& scratch) {
  if (!state) state.reset(ZSTD_createCCtx(), &ZSTD_freeCCtx);
  if (!state) refuse(ErrorKind::memory, "zstd has no memory to compress a save");
  scratch.resize(ZSTD_compressBound(content.size()));
  const std::size_t size = ZSTD_compressCCtx(static_cast<ZSTD_CCtx*>(state.get()), scratch.data(),
                                             scratch.size(), content.data(), content.size(), level);
  if (ZSTD_isError(size) != 0) {
    refuse(ErrorKind::memory, "zstd could not compress a save: ", ZSTD_getErrorName(size));
  }
  return std::span(scratch).first(size);
}

bool decompress(CodecState& state, std::span<const std::byte> stored,
                std::span<std::byte> content) {
  if (!state) state.reset(ZSTD_createDCtx(), &ZSTD_freeDCtx);
  if (!state) refuse(ErrorKind::memory, "zstd has no memory to decompress a save");
  // In one call zstd uses the destination as its window, whatever window the frame asks for.
  return ZSTD_decompressDCtx(static_cast<ZSTD_DCtx*>(state.get()), content.data(), content.size(),
                             stored.data(), stored.size()) == content.size();
}

}  // namespace weft::detail
