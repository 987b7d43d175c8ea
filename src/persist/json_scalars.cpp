#include "persist/json_scalars.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>

#include "persist/refuse.hpp"

namespace weft::detail {
namespace {

/// A number as `digits` times ten to the `exponent`, with no zero at either end of the digits.
struct Decimal {
  std::string digits;
  std::int64_t exponent = 0;

  /// From a well-formed number with no sign.
  explicit Decimal(std::string_view token) {
    const std::size_t mark = std::min(token.find_first_of("eE"), token.size());
    for (const char letter : token.substr(mark)) {
      if (letter < '0' || letter > '9') continue;
      exponent = std::min(exponent * 10 + (letter - '0'), std::int64_t{1} << 40);
    }
    if (token.find('-') != std::string_view::npos) exponent = -exponent;
    digits = token.substr(0, mark);
    if (const std::size_t point = digits.find('.'); point != std::string::npos) {
      digits.erase(point, 1);
      exponent -= static_cast<std::int64_t>(digits.size() - point);
    }
    for (; digits.ends_with('0'); ++exponent) digits.pop_back();
    digits.erase(0, digits.find_first_not_of('0'));
    if (digits.empty()) exponent = 0;
  }
};

[[noreturn]] void fail_out_of_range(JsonValue json, const std::string& range) {
  json.fail(ErrorKind::limit, std::string(json.token().substr(0, 80)) + " is out of range" + range);
}

/// For a well-formed number. False if it is too large or too small.
template <class Number>
bool parse_floating(std::string_view token, Number& number) {
#if defined(__cpp_lib_to_chars)
  return std::from_chars(token.data(), token.data() + token.size(), number).ec == std::errc();
#else
  // With no point in it, the text means the same in every locale.
  const bool negative = token.starts_with('-');
  const Decimal decimal(token.substr(negative ? 1 : 0));
  const std::string text =
      (negative ? "-0" : "0") + decimal.digits + "e" + std::to_string(decimal.exponent);
  number =
      static_cast<Number>(sizeof(Number) == sizeof(float) ? std::strtof(text.c_str(), nullptr)
                                                          : std::strtod(text.c_str(), nullptr));
  return std::isfinite(number);
#endif
}

template <class Number>
Number read_floating(JsonValue json) {
  using Limits = std::numeric_limits<Number>;
  if (json.kind() == JsonValue::Kind::string) {
    const std::string word = json.string();
    if (word == "NaN") return Limits::quiet_NaN();
    if (word == "Infinity") return Limits::infinity();
    if (word == "-Infinity") return -Limits::infinity();
  }
  json.expect(JsonValue::Kind::number, "a number");
  const std::string_view token = json.token();
  Number number = 0;
  if (parse_floating(token, number)) return number;
  const bool negative = token.starts_with('-');
  const Decimal decimal(token.substr(negative ? 1 : 0));
  if (decimal.exponent + std::ssize(decimal.digits) > 0) {
    fail_out_of_range(json, sizeof(Number) == sizeof(float) ? " for a float" : " for a double");
  }
  return negative ? -Number{0} : Number{0};
}

}  // namespace

bool read_bool(JsonValue json) {
  json.expect(JsonValue::Kind::boolean, "true or false");
  return json.token() == "true";
}

std::uint64_t read_integer(JsonValue json, std::size_t bytes, bool is_signed) {
  constexpr std::string_view wanted = "a whole number";
  const bool is_string = bytes == 8 && json.kind() == JsonValue::Kind::string;
  if (!is_string) json.expect(JsonValue::Kind::number, wanted);
  std::string_view token = json.token();
  if (is_string) token = token.substr(1, token.size() - 2);
  const bool negative = token.starts_with('-');
  token.remove_prefix(negative ? 1 : 0);

  std::string expanded;
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  if (token.empty() || !std::ranges::all_of(token, is_digit)) {
    if (is_string) json.fail_expected(wanted);
    const Decimal decimal(token);
    if (decimal.exponent < 0) json.fail_expected(wanted);
    expanded.append("0").append(decimal.digits);
    token = expanded.append(std::min<std::size_t>(std::size_t(decimal.exponent), 21), '0');
  }

  const std::uint64_t most = ~std::uint64_t{0} >> (64 - 8 * bytes + (is_signed ? 1 : 0));
  const std::uint64_t most_negative = is_signed ? most + 1 : 0;
  std::uint64_t size = 0;
  const std::errc error = std::from_chars(token.data(), token.data() + token.size(), size).ec;
  if (error != std::errc() || size > (negative ? most_negative : most)) {
    fail_out_of_range(json, std::string(is_signed ? ": from -" : ": from ") +
                                std::to_string(most_negative) + " to " + std::to_string(most));
  }
  return negative ? 0 - size : size;
}

float read_float(JsonValue json) { return read_floating<float>(json); }
double read_double(JsonValue json) { return read_floating<double>(json); }

std::string read_text(JsonValue json) {
  if (json.kind() != JsonValue::Kind::object || !json.find("hex")) return json.string();
  json.allow_only({"hex"});
  const std::string digits = json.at("hex").string();
  std::string text(digits.size() / 2, 0);
  for (std::size_t i = 0; i < digits.size(); i += 2) {
    unsigned char byte = 0;
    const char* pair = digits.data() + i;
    if (i + 1 == digits.size() || std::from_chars(pair, pair + 2, byte, 16).ptr != pair + 2) {
      json.at("hex").fail_expected("pairs of hexadecimal digits");
    }
    text[i / 2] = static_cast<char>(byte);
  }
  return text;
}

std::optional<Entity> parse_id(std::string_view text) noexcept {
  const std::size_t mark = text.find('v');
  std::uint32_t index = 0;
  std::uint32_t generation = 0;
  if (mark == text.npos || !parse_number(text.substr(0, mark), index) ||
      !parse_number(text.substr(mark + 1), generation)) {
    return std::nullopt;
  }
  return make_entity(index, generation);
}

Entity read_id(JsonValue json) {
  if (json.is_null()) return {};
  constexpr std::string_view wanted = "an id such as \"3v1\"";
  json.expect(JsonValue::Kind::string, wanted);
  const std::string_view token = json.token();
  const std::optional<Entity> entity = parse_id(token.substr(1, token.size() - 2));
  if (!entity) json.fail_expected(wanted);
  return *entity;
}

bool is_word(JsonValue json) noexcept {
  if (json.kind() != JsonValue::Kind::string) return false;
  const char first = json.token()[1];
  return first != '-' && (first < '0' || first > '9');
}

void expect_length(JsonValue json, std::size_t length) {
  if (json.size() == length) return;
  json.fail(ErrorKind::corrupt, joined("expected ", length, " elements, not ", json.size()));
}

JsonValue read_present(JsonValue json, Type::Kind element) {
  const bool bare = element == Type::Kind::entity && json.kind() != JsonValue::Kind::array;
  if (!may_be_null(element) || bare) return json;
  if (json.kind() != JsonValue::Kind::array || json.size() != 1) {
    json.fail_expected("null or one value in brackets");
  }
  JsonValue only = json;
  json.each_element([&](JsonValue value) { only = value; });
  return only;
}

void JsonAllowance::check(JsonValue json, std::uint64_t count, std::uint64_t size) const {
  if (size != 0 && count > left_ / size) {
    json.fail(ErrorKind::limit, joined("the values would pass the limit of ", limit_, " bytes"));
  }
}

}  // namespace weft::detail
