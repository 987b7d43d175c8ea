// Values as text for people.
#include <charconv>

#include "base/fail.hpp"
#include "weft/base/value.hpp"

namespace weft {
namespace {

constexpr std::size_t most_elements = 64;
constexpr int most_levels = 16;

void append_quoted(std::string& text, std::string_view string) {
  text += '"';
  for (const char letter : string) {
    const auto code = static_cast<unsigned char>(letter);
    if (code < ' ' || code == 0x7f) {
      constexpr std::string_view digits = "0123456789abcdef";
      text.append("\\x").append({digits[code / 16], digits[code % 16]});
      continue;
    }
    if (letter == '"' || letter == '\\') text += '\\';
    text += letter;
  }
  text += '"';
}

/// The shortest that reads back as the same number, in any locale.
template <class Number>
void append_number(std::string& text, Number number) {
  char digits[32];
  text.append(digits, std::to_chars(digits, digits + sizeof(digits), number).ptr);
}

void append_integer(std::string& text, const ConstValue& value, const Type& integer) {
  if (integer.kind == Type::Kind::signed_integer) {
    append_number(text, value.as_signed());
  } else {
    append_number(text, value.as_unsigned());
  }
}

void append_value(std::string& text, const ConstValue& value, int levels);

void append_parts(std::string& text, const ConstValue& value, int levels) {
  const bool named = value.type().kind == Type::Kind::structure;
  const std::size_t most = levels == 0 ? 0 : named ? value.size() : most_elements;
  text += named ? '{' : '[';
  for (std::size_t i = 0; i < value.size(); ++i) {
    if (i != 0) text += ", ";
    if (i == most) {
      append_number(text, value.size() - most);
      text += " more";
      break;
    }
    if (named) text.append(value.type().fields[i].name).append(": ");
    append_value(text, value[i], levels - 1);
  }
  text += named ? '}' : ']';
}

void append_value(std::string& text, const ConstValue& value, int levels) {
  const Type& type = value.type();
  switch (type.kind) {
    using enum Type::Kind;
    case opaque:
      text.append("<").append(type.name).append(">");
      break;
    case boolean:
      text += value.as_bool() ? "true" : "false";
      break;
    case signed_integer:
    case unsigned_integer:
      append_integer(text, value, type);
      break;
    case floating:
      if (type.size == sizeof(double)) append_number(text, value.as_double());
      if (type.size == sizeof(float)) append_number(text, static_cast<float>(value.as_double()));
      break;
    case enumeration:
      text += value.as_string();
      if (value.as_string().empty()) append_integer(text, value, type.element());
      break;
    case string:
      append_quoted(text, value.as_string());
      break;
    case entity: {
      detail::Message name;
      name.append(value.as_entity());
      text += value.as_entity() ? name.text() : "null";
      break;
    }
    case optional:
      if (value.size() == 0) text += "none";
      if (value.size() != 0) append_value(text, value[std::size_t{0}], levels);
      break;
    case array:
    case vector:
    case structure:
      append_parts(text, value, levels);
      break;
  }
}

}  // namespace

std::string ConstValue::text() const {
  std::string text;
  append_value(text, *this, most_levels);
  return text;
}

}  // namespace weft
