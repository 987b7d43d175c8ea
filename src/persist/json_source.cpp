#include "persist/json_source.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

namespace weft::detail {
namespace {

bool continues_utf8(char byte) noexcept { return (static_cast<unsigned char>(byte) >> 6) == 2; }

void append_utf8(std::string& text, std::uint32_t code) {
  const unsigned extra = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  constexpr std::uint32_t leads[] = {0, 0xc0, 0xe0, 0xf0};
  text += static_cast<char>(leads[extra] | code >> 6 * extra);
  for (unsigned i = extra; i-- != 0;) text += static_cast<char>(0x80 | (code >> 6 * i & 0x3f));
}

void decode_utf16(std::string_view bytes, bool big_endian, std::string& text) {
  const auto unit = [&](std::size_t at) -> std::uint32_t {
    if (at + 1 >= bytes.size()) {
      fail_at(text, text.size(), ErrorKind::corrupt, "the UTF-16 text ends inside a character");
    }
    const std::uint32_t first = static_cast<unsigned char>(bytes[at]);
    const std::uint32_t second = static_cast<unsigned char>(bytes[at + 1]);
    return big_endian ? first << 8 | second : second << 8 | first;
  };
  text.reserve(bytes.size() / 2);
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    std::uint32_t code = unit(at);
    if (code >> 11 == 0xd800 >> 11) {
      if (code >= 0xdc00 || unit(at + 2) >> 10 != 0xdc00 >> 10) {
        fail_at(text, text.size(), ErrorKind::corrupt, "the UTF-16 text has an unpaired surrogate");
      }
      at += 2;
      code = 0x10000 + ((code - 0xd800) << 10) + (unit(at) - 0xdc00);
    }
    append_utf8(text, code);
  }
}

std::string_view to_utf8(std::string_view bytes, std::string& storage) {
  using namespace std::string_view_literals;
  if (bytes.starts_with("\xff\xfe\0\0"sv) || bytes.starts_with("\0\0"sv)) {
    fail_at({}, 0, ErrorKind::corrupt, "this is UTF-32 or not text; save it as UTF-8");
  }
  // JSON starts with an ASCII character, so UTF-16 shows even without its mark.
  const bool big = bytes.starts_with("\xfe\xff") || (bytes.size() > 1 && bytes[0] == 0);
  if (big || bytes.starts_with("\xff\xfe") || (bytes.size() > 1 && bytes[1] == 0)) {
    decode_utf16(bytes, big, storage);
    bytes = storage;
  }
  while (bytes.starts_with("\xef\xbb\xbf")) bytes.remove_prefix(3);
  return bytes;
}

/// Just past the comment at `start`; `start` itself if there is none.
std::size_t end_of_comment(std::string_view text, std::size_t start) {
  const std::string_view opening = text.substr(start, 2);
  if (opening == "//") return std::min(text.find_first_of("\r\n", start), text.size());
  if (opening != "/*") return start;
  const std::size_t end = text.find("*/", start + 2);
  if (end == std::string_view::npos) {
    fail_at(text, start, ErrorKind::corrupt, "this comment is never closed with */");
  }
  return end + 2;
}

struct PathStep {
  bool in_array;
  std::size_t index = 0;
  std::string_view key = {};  ///< With its quotes; empty between members.
};

std::string path_at(std::string_view text, std::size_t offset) {
  std::vector<PathStep> steps;
  constexpr std::size_t most_steps = 1000;
  for (std::size_t at = 0; at <= offset && at < text.size() && steps.size() < most_steps; ++at) {
    const char letter = text[at];
    if (letter == '"') {
      const std::size_t end = end_of_string(text, at);
      if (!steps.empty() && steps.back().key.empty()) steps.back().key = text.substr(at, end - at);
      at = end - 1;
    } else if (at == offset) {
      break;
    } else if (letter == '{' || letter == '[') {
      steps.push_back({letter == '['});
    } else if (!steps.empty() && (letter == '}' || letter == ']')) {
      steps.pop_back();
    } else if (!steps.empty() && letter == ',') {
      steps.back() = {steps.back().in_array, steps.back().index + 1};
    }
  }
  std::string path = "$";
  for (const PathStep& step : steps) {
    if (path.size() > 300) return path + "...";
    if (step.in_array) {
      path.append("[").append(std::to_string(step.index)).append("]");
    } else if (step.key.size() >= 2) {
      const std::string_view key = step.key.substr(1, step.key.size() - 2);
      const std::string shown = in_quotes(key);
      const bool plain = !key.empty() && shown.size() == key.size() + 2 &&
                         key.find_first_of(" .[]") == std::string_view::npos;
      path.append(plain ? "." : "[").append(plain ? key : shown).append(plain ? "" : "]");
    }
  }
  return path;
}

}  // namespace

std::size_t utf8_length(std::string_view text) noexcept {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return 1;
  const std::size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  if (lead < 0xc2 || lead > 0xf4 || text.size() < length) return 0;
  const auto next = static_cast<unsigned char>(text[1]);
  const bool overlong = (lead == 0xe0 && next < 0xa0) || (lead == 0xf0 && next < 0x90);
  const bool no_character = (lead == 0xed && next >= 0xa0) || (lead == 0xf4 && next >= 0x90);
  const bool whole = std::ranges::all_of(text.substr(1, length - 1), continues_utf8);
  return whole && !overlong && !no_character ? length : 0;
}

bool is_utf8(std::string_view text) noexcept {
  while (!text.empty()) {
    const std::size_t length = utf8_length(text);
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

std::string in_quotes(std::string_view text) {
  std::string shown = "\"";
  while (!text.empty() && shown.size() <= 80) {
    const std::size_t length = utf8_length(text);
    const auto code = static_cast<unsigned char>(text[0]);
    if (length == 0 || code < ' ' || code == 0x7f) {
      constexpr std::string_view digits = "0123456789abcdef";
      shown.append("\\x").append({digits[code / 16], digits[code % 16]});
    } else {
      shown += text.substr(0, length);
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return shown + (text.empty() ? "\"" : "...\"");
}

std::size_t end_of_string(std::string_view text, std::size_t start) noexcept {
  for (std::size_t at = start + 1; at < text.size(); ++at) {
    if (text[at] == '"') return at + 1;
    if (text[at] == '\\') ++at;
  }
  return text.size();
}

std::string_view to_strict_json(std::string_view bytes, std::string& storage) {
  std::string_view text = to_utf8(bytes, storage);
  const auto blank = [&](std::size_t begin, std::size_t end) {
    if (storage.empty()) text = storage.assign(text);
    char* const first = storage.data() + (storage.size() - text.size());
    for (char* letter = first + begin; letter != first + end; ++letter) {
      if (*letter != '\n' && *letter != '\r') *letter = ' ';
    }
  };
  std::size_t comma = 0;  // Where the last token is a comma that follows a value.
  char last = ',';
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t') continue;
    if (letter == '/' && end_of_comment(text, at) != at) {
      const std::size_t end = end_of_comment(text, at);
      blank(at, end);
      at = end - 1;
      continue;
    }
    // The parser would take this for the end, and ignore what follows.
    if (letter == 0) fail_at(text, at, ErrorKind::corrupt, "a zero byte is not JSON");
    if (comma != 0 && (letter == '}' || letter == ']')) blank(comma, comma + 1);
    comma = letter == ',' && last != ',' && last != '[' && last != '{' ? at : 0;
    if (letter == '"') at = end_of_string(text, at) - 1;
    last = letter;
  }
  return text;
}

std::size_t line_at(std::string_view text, std::size_t offset) noexcept {
  std::size_t line = 1;
  for (std::size_t at = 0; at < offset; ++at) {
    if (text[at] == '\r' || (text[at] == '\n' && (at == 0 || text[at - 1] != '\r'))) ++line;
  }
  return line;
}

void fail_at(std::string_view text, std::size_t offset, ErrorKind kind, std::string_view message) {
  std::string_view line = text.substr(0, offset);
  line.remove_prefix(line.find_last_of("\r\n") + 1);
  const auto column = line.size() + 1 - std::size_t(std::ranges::count_if(line, continues_utf8));
  std::string whole = "line ";
  whole.append(std::to_string(line_at(text, offset))).append(", column ");
  whole.append(std::to_string(column)).append(", at ").append(path_at(text, offset));
  raise(kind, whole.append(": ").append(message));
}

}  // namespace weft::detail
