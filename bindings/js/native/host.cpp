// What the module takes from JavaScript: callbacks, and zstd.
#include "persist/compression.hpp"
#include "weft/weft.h"

#define WEFT_FROM_JS(name) __attribute__((import_module("weft"), import_name(name)))

extern "C" {

WEFT_FROM_JS("callBack") weft_status weft_js_call_back(const weft_page* page, void* user);
WEFT_FROM_JS("decompress")
bool weft_js_decompress(const void* stored, size_t stored_size, void* content, size_t size);

weft_callback weft_js_callback() {
  return [](const weft_page* page, void* user) { return weft_js_call_back(page, user); };
}

}  // extern "C"

namespace weft::detail {

// The package writes saves as they are.
std::span<const std::byte> compress(CodecState& /*state*/, std::span<const std::byte> content,
                                    int /*level*/, std::vector<std::byte>& /*scratch*/) {
  return content;
}

bool decompress(CodecState& /*state*/, std::span<const std::byte> stored,
                std::span<std::byte> content) {
  return weft_js_decompress(stored.data(), stored.size(), content.data(), content.size());
}

}  // namespace weft::detail
