#include "persist/json_document.hpp"

#include <algorithm>

#include "persist/json_source.hpp"
#include "persist/json_suggestion.hpp"

namespace weft::detail {
namespace {

bool separates_tokens(char letter) noexcept {
  return static_cast<unsigned char>(letter) <= ' ' || letter == ',' || letter == ':';
}

}  // namespace

JsonDocument::JsonDocument(std::string_view bytes) {
  const auto check_size = [](std::string_view text) {
    if (text.size() > max_json_bytes) raise(ErrorKind::limit, "JSON text must be under 4 GiB");
    return text;
  };
  text_ = check_size(to_strict_json(check_size(bytes), storage_));
  extents_ = check_json(text_);
}

JsonValue JsonDocument::root() const noexcept { return {*this, token_from(0)}; }

std::size_t JsonDocument::token_from(std::size_t offset) const noexcept {
  while (separates_tokens(text_[offset])) ++offset;
  return offset;
}

std::size_t JsonDocument::end_of(std::size_t value) const noexcept {
  if (text_[value] == '"') return end_of_string(text_, value);
  const auto closes = [](char letter) { return letter == '}' || letter == ']'; };
  std::size_t at = value;
  if (text_[at] != '{' && text_[at] != '[') {
    while (at < text_.size() && !separates_tokens(text_[at]) && !closes(text_[at])) ++at;
    return at;
  }
  for (std::size_t depth = 0; at < value + long_extent; ++at) {
    const char letter = text_[at];
    if (letter == '"') at = end_of_string(text_, at) - 1;
    if (letter == '{' || letter == '[') ++depth;
    if (closes(letter) && --depth == 0) return at + 1;
  }
  return std::ranges::lower_bound(extents_, value, {}, &Extent::begin)->end;
}

JsonValue::Kind JsonValue::kind() const noexcept {
  switch (document_->text_[offset_]) {
    case 'n':
      return Kind::null;
    case 't':
    case 'f':
      return Kind::boolean;
    case '"':
      return Kind::string;
    case '[':
      return Kind::array;
    case '{':
      return Kind::object;
    default:
      return Kind::number;
  }
}

std::string_view JsonValue::token() const noexcept {
  return document_->text_.substr(offset_, document_->end_of(offset_) - offset_);
}

std::size_t JsonValue::line() const noexcept { return line_at(document_->text_, offset_); }

std::string_view JsonValue::string(std::string& storage) const {
  const std::string_view text = token();
  if (text.find('\\') == std::string_view::npos) return text.substr(1, text.size() - 2);
  return storage = unescape(text);
}

std::string JsonValue::string() const {
  expect(Kind::string, "a string");
  std::string storage;
  return std::string(string(storage));
}

std::size_t JsonValue::size() const {
  std::size_t count = 0;
  each_element([&](JsonValue /*element*/) { ++count; });
  return count;
}

std::optional<JsonValue> JsonValue::find(std::string_view key) const {
  expect(Kind::object, "an object");
  std::string storage;
  for (JsonValue name = first(); !name.closes(); name = name.next().next()) {
    if (name.string(storage) == key) return name.next();
  }
  return std::nullopt;
}

JsonValue JsonValue::at(std::string_view key) const {
  const std::optional<JsonValue> found = find(key);
  if (!found) fail(ErrorKind::absent, in_quotes(key) + " is missing");
  return *found;
}

void JsonValue::allow_only(std::initializer_list<std::string_view> keys) const {
  each_member([&](std::string_view key, JsonValue value) {
    if (std::ranges::find(keys, key) != keys.end()) return;
    value.fail(ErrorKind::absent, in_quotes(key) + " is not a known key" + suggest(key, keys));
  });
}

JsonValue JsonValue::first() const noexcept {
  return {*document_, document_->token_from(offset_ + 1)};
}

JsonValue JsonValue::next() const noexcept {
  return {*document_, document_->token_from(document_->end_of(offset_))};
}

bool JsonValue::closes() const noexcept {
  return document_->text_[offset_] == '}' || document_->text_[offset_] == ']';
}

void JsonValue::expect(Kind wanted_kind, std::string_view wanted) const {
  if (kind() != wanted_kind) fail_expected(wanted);
}

void JsonValue::fail_expected(std::string_view wanted) const {
  std::string message = "expected ";
  message.append(wanted).append(", not ");
  if (kind() == Kind::array || kind() == Kind::object) {
    message += kind() == Kind::array ? "an array" : "an object";
  } else if (kind() == Kind::string) {
    message.append("the string ").append(in_quotes(string()));
  } else {
    message += token().substr(0, 80);
  }
  fail(ErrorKind::corrupt, message);
}

void JsonValue::fail(ErrorKind error, std::string_view message) const {
  fail_at(document_->text_, offset_, error, message);
}

}  // namespace weft::detail
