#include "persist/json_writer.hpp"

#include <charconv>
#include <cmath>

#include "persist/json_document.hpp"
#include "persist/json_source.hpp"
#include "persist/refuse.hpp"

namespace weft::detail {
namespace {

void append_hex_byte(std::string& text, char byte) {
  constexpr std::string_view digits = "0123456789abcdef";
  const auto code = static_cast<unsigned char>(byte);
  text.append({digits[code / 16], digits[code % 16]});
}

}  // namespace

void JsonWriter::begin(char opener, char closer, Layout layout) {
  if (levels_.size() == max_json_depth) {
    raise(ErrorKind::limit, "a value is nested past JSON's limit of 256 levels");
  }
  separate();
  text_ += opener;
  levels_.push_back({closer, layout});
}

void JsonWriter::end() {
  const Level level = levels_.back();
  levels_.pop_back();
  if (level.layout == Layout::line_each && !level.empty) new_line();
  text_ += level.closer;
}

void JsonWriter::new_line() {
  text_ += '\n';
  text_.append(2 * levels_.size(), ' ');
}

void JsonWriter::separate() {
  if (std::exchange(after_key_, false) || levels_.empty()) return;
  if (sink_ && text_.size() >= 1U << 16U) {
    sink_(text_);
    text_.clear();
  }
  const bool first = std::exchange(levels_.back().empty, false);
  if (!first) text_ += ',';
  if (levels_.back().layout == Layout::line_each) {
    new_line();
  } else if (!first) {
    text_ += ' ';
  }
}

void JsonWriter::token(std::string_view spelling) {
  separate();
  text_ += spelling;
}

JsonWriter& JsonWriter::key(std::string_view name) {
  if (!is_utf8(name)) raise(ErrorKind::misuse, in_quotes(name) + " is a name that is not UTF-8");
  quote(name);
  text_ += ": ";
  after_key_ = true;
  return *this;
}

void JsonWriter::integer(std::uint64_t size, bool negative) {
  const bool exact = size < std::uint64_t{1} << 53U;
  separate();
  if (!exact) text_ += '"';
  if (negative) text_ += '-';
  char digits[20];
  text_.append(digits, std::to_chars(digits, digits + sizeof(digits), size).ptr);
  if (!exact) text_ += '"';
}

void JsonWriter::signed_integer(std::int64_t value) {
  const auto bits = static_cast<std::uint64_t>(value);
  integer(value < 0 ? 0 - bits : bits, value < 0);
}

void JsonWriter::unsigned_integer(std::uint64_t value) { integer(value, false); }

template <class Number>
void JsonWriter::floating_number(Number value) {
  if (std::isnan(value)) return token("\"NaN\"");
  if (std::isinf(value)) return token(value < 0 ? "\"-Infinity\"" : "\"Infinity\"");
  // Many parsers read "-0" as the integer zero.
  if (value == 0 && std::signbit(value)) return token("-0.0");
  char digits[32];
  char* const limit = digits + sizeof(digits);
  // A long run of digits would look like an integer that lost some.
  const char* last = std::abs(value) < Number{0x1p53}
                         ? std::to_chars(digits, limit, value).ptr
                         : std::to_chars(digits, limit, value, std::chars_format::scientific).ptr;
  token({digits, static_cast<std::size_t>(last - digits)});
}

void JsonWriter::floating(float value) { floating_number(value); }
void JsonWriter::floating(double value) { floating_number(value); }

void JsonWriter::quote(std::string_view value) {
  separate();
  text_ += '"';
  for (const char letter : value) {
    if (letter == '"' || letter == '\\') {
      text_.append({'\\', letter});
    } else if (letter == '\n' || letter == '\t') {
      text_ += letter == '\n' ? "\\n" : "\\t";
    } else if (static_cast<unsigned char>(letter) < ' ') {
      append_hex_byte(text_.append("\\u00"), letter);
    } else {
      text_ += letter;
    }
  }
  text_ += '"';
}

void JsonWriter::text(std::string_view value) {
  if (is_utf8(value)) return quote(value);
  std::string digits;
  for (const char byte : value) append_hex_byte(digits, byte);
  begin_object();
  key("hex").quote(digits);
  end();
}

void JsonWriter::id(Entity entity) { entity ? quote(joined(entity)) : null(); }

std::string JsonWriter::finish() {
  text_ += '\n';
  if (sink_) sink_(std::exchange(text_, {}));
  return std::exchange(text_, {});
}

}  // namespace weft::detail
