// From the bytes that an editor saved to strict JSON in UTF-8, with every line in place.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "weft/base/error.hpp"

namespace weft::detail {

/// The length of the valid UTF-8 sequence that starts `text`, or 0.
std::size_t utf8_length(std::string_view text) noexcept;
bool is_utf8(std::string_view text) noexcept;
/// For messages: in quotes, cut short, and with control characters and stray bytes escaped.
std::string in_quotes(std::string_view text);

/// Just past the string whose opening quote is at `start`, or the end of the text.
std::size_t end_of_string(std::string_view text, std::size_t start) noexcept;
/// The contents of a well-formed string token.
std::string unescape(std::string_view token);

/// Decodes UTF-16, drops a byte order mark, and turns comments and trailing commas into spaces.
/// The result is part of `bytes` if that needed no change, and otherwise of `storage`.
std::string_view to_strict_json(std::string_view bytes, std::string& storage);

/// Throws with the line, column and JSON path of `offset`, up to which the text is well-formed.
[[noreturn]] void fail_at(std::string_view text, std::size_t offset, ErrorKind kind,
                          std::string_view message);
std::size_t line_at(std::string_view text, std::size_t offset) noexcept;

}  // namespace weft::detail
