#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "persist/json_scalars.hpp"
#include "persist/json_suggestion.hpp"
#include "persist/json_writer.hpp"
#include "support/expect_error.hpp"

namespace weft::detail {
namespace {

using namespace std::string_literals;
using test::expect_error;

std::string utf16_bytes(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit & 0xff);
    bytes += static_cast<char>(big_endian ? unit & 0xff : unit >> 8);
  }
  return bytes;
}

auto parsing(const std::string& text) {
  return [text] { JsonDocument document(text); };
}

template <class Write>
std::string written(const Write& write) {
  JsonWriter json;
  write(json);
  std::string text = json.finish();
  text.pop_back();
  return text;
}

TEST(Json, EveryEncodingGivesTheSameText) {
  const std::string plain = "{\"größe\": \"船🚀\", // note\r\n}";
  const std::u16string wide = u"{\"größe\": \"船🚀\", // note\r\n}";
  for (const std::string& text :
       {plain, "\xef\xbb\xbf" + plain, utf16_bytes(u"\ufeff" + wide, false),
        utf16_bytes(u"\ufeff" + wide, true), utf16_bytes(wide, false), utf16_bytes(wide, true),
        R"({"gr\u00f6\u00dfe": "\u8239\ud83d\ude80"})"s}) {
    EXPECT_EQ(JsonDocument(text).root().at("größe").string(), "船🚀");
  }
}

TEST(Json, BrokenEncodingsAreNamed) {
  const std::string whole = utf16_bytes(u"\ufeff[\n\"🚀\"]", false);
  expect_error(parsing(whole.substr(0, whole.size() - 1)), "line 2", "ends inside");
  expect_error(parsing(whole.substr(0, 10) + whole.substr(12)), "line 2", "surrogate");
  expect_error(parsing("\xff\xfe\0\0[\0\0\0"s), "UTF-32");
  expect_error(parsing("{\"a\":\n\"caf\xe9\"}"), "line 2", "$.a", "save the file as UTF-8");
  expect_error(parsing("[1]\0[2]"s), "zero byte");
}

TEST(Json, CommentsAndTrailingCommasAreSpace) {
  const JsonDocument document(
      "/* \" */ {\"a//b\": \"/*,]\\\"\", // caf\xe9 \"\r\"list\": [1, /* x */ 2, /* y */ ], }//");
  EXPECT_EQ(document.root().at("a//b").string(), "/*,]\"");
  EXPECT_EQ(document.root().at("list").size(), 2U);
  for (const char* text : {"[,]", "{,}", "[1,,]", "[1],", "{\"a\":,}", "[1 / 2]", "[1/**/2]"}) {
    expect_error(ErrorKind::corrupt, parsing(text), "line 1", "syntax error");
  }
  expect_error(parsing("[1,\n/* open"), "line 2", "never closed");
}

TEST(Json, MistakesHaveTheirLinePathAndAHint) {
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    std::string text = "/* a";
    text.append(end).append("*/ {\"é\": [0, {\"x y\":").append(end).append(" [\"é\" 2]}]}");
    expect_error(parsing(text), "line 3, column 7, at $.é[1][\"x y\"][0]", "comma missing");
  }
  expect_error(parsing("{'a': 1}"), "double quotes");
  expect_error(parsing("{a: 1}"), "keys need double quotes");
  expect_error(parsing(R"(["C:\games"])"), "write a backslash as");
  expect_error(parsing("[\"a,\n1]"), "line 1", "closing quote");
  expect_error(parsing("{\"a\": [1"), "$.a[0]", "cut short");
  expect_error(parsing(" // nothing\n"), "empty");
  expect_error(ErrorKind::limit, parsing("{\"a\": 1e999}"), "$.a", "out of range");
}

TEST(Json, DuplicateKeysAreRefused) {
  expect_error(parsing("[{\"x\": 1,\n\"\\u0078\": 2}]"), "line 2", "$[0]", "\"x\" is a duplicate");
  std::string many = "{";
  for (int i = 0; i < 40; ++i)
    many.append("\"k").append(std::to_string(i)).append("\": {\"k1\": 0},");
  EXPECT_NO_THROW(parsing(many + "}")());
  expect_error(parsing(many + "\"k3\": 0}"), "$.k3", "duplicate");
  expect_error(parsing(many + "\"k33\": 0}"), "$.k33", "duplicate");
}

TEST(Json, NestingIsLimited) {
  EXPECT_NO_THROW(parsing(std::string(256, '[') + std::string(256, ']'))());
  expect_error(ErrorKind::limit, parsing(std::string(100'000, '[')), "column 257", "256 levels");
}

TEST(Json, ValuesOfAnyLengthAreSkipped) {
  for (std::size_t length = 490; length < 530; ++length) {
    for (const std::string& filler :
         {'"' + std::string(length, ']') + '"', std::string(length, ' ')}) {
      const std::string text = std::string("[[[").append(filler).append("]], {}, 7]");
      EXPECT_EQ(JsonDocument(text).root().size(), 3U) << length;
    }
  }
}

TEST(Json, IntegersAreExactInAnySpelling) {
  const auto read = [](std::string_view text, std::size_t bytes, bool is_signed) {
    return read_integer(JsonDocument(text).root(), bytes, is_signed);
  };
  for (const char* text : {"120", "120.0", "1.2e2", "1200E-1", "0.12e+3"}) {
    EXPECT_EQ(read(text, 1, true), 120U) << text;
  }
  EXPECT_EQ(read("-0.0", 1, false), 0U);
  EXPECT_EQ(read("0e-999", 1, false), 0U);
  EXPECT_EQ(read("-128", 1, true), static_cast<std::uint64_t>(-128));
  EXPECT_EQ(read("9007199254740993.0", 8, true), 9007199254740993U);
  EXPECT_EQ(read("\"18446744073709551615\"", 8, false), ~std::uint64_t{0});
  EXPECT_EQ(read("\"-9223372036854775808\"", 8, true), std::uint64_t{1} << 63U);
  expect_error(ErrorKind::limit, [&] { return read("128", 1, true); }, "from -128 to 127");
  expect_error(ErrorKind::limit, [&] { return read("-1", 4, false); }, "from 0 to 4294967295");
  for (const char* text : {"18446744073709551616", "1e20", "1e300"}) {
    expect_error(ErrorKind::limit, [&] { return read(text, 8, false); }, "out of range");
  }
  for (const char* text : {"1.5", "1.0000000000000000001", "1e-999", "\"\"", "\"1x\"", "true"}) {
    expect_error([&] { return read(text, 8, true); }, "expected a whole number");
  }
  expect_error([&] { return read("\"1\"", 4, true); }, "not the string \"1\"");

  const auto write = [](std::int64_t n) {
    return written([&](JsonWriter& json) { json.signed_integer(n); });
  };
  EXPECT_EQ(write(-9007199254740991), "-9007199254740991");
  EXPECT_EQ(write(9007199254740992), "\"9007199254740992\"");
  EXPECT_EQ(write(std::numeric_limits<std::int64_t>::min()), "\"-9223372036854775808\"");
}

template <class Number, class Bits>
void expect_round_trips(Number (*read)(JsonValue)) {
  using Limits = std::numeric_limits<Number>;
  std::vector<Number> numbers{0, Limits::max(), Limits::denorm_min(), Limits::infinity(), 1 << 30};
  for (std::uint64_t i = 0; i < 1500; ++i) numbers.push_back(std::bit_cast<Number>(Bits(mix(i))));
  for (const Number size : numbers) {
    for (const Number number : {size, -size}) {
      const std::string text = written([&](JsonWriter& json) { json.floating(number); });
      const Number back = read(JsonDocument(text).root());
      ASSERT_TRUE(std::isnan(number) ? std::isnan(back)
                                     : std::bit_cast<Bits>(back) == std::bit_cast<Bits>(number))
          << text;
    }
  }
}

TEST(Json, FloatsComeBackWithTheSameBits) {
  expect_round_trips<float, std::uint32_t>(read_float);
  expect_round_trips<double, std::uint64_t>(read_double);
  EXPECT_EQ(written([](JsonWriter& json) { json.floating(0.1F); }), "0.1");
  // By way of a double, this would round to its neighbour.
  EXPECT_EQ(read_float(JsonDocument("7.038531e-26").root()), 7.038531e-26F);
  EXPECT_EQ(read_float(JsonDocument("1e-60").root()), 0);
  EXPECT_TRUE(std::isnan(read_float(JsonDocument("\"NaN\"").root())));
  expect_error(ErrorKind::limit, [] { return read_float(JsonDocument("-1e39").root()); }, "float");
}

TEST(Json, AnyBytesComeBack) {
  for (const std::string& text :
       {"a\0\x1f\n\t\"\\/é🚀"s, ""s, "\xff"s, "\xc0\x80"s, "\xed\xa0\x80"s, "\xf4\x90\x80\x80"s,
        "\xe0\x9f\x80"s, "cut \xe8\x88"s}) {
    const std::string json = written([&](JsonWriter& writer) { writer.text(text); });
    EXPECT_EQ(read_text(JsonDocument(json).root()), text) << json;
  }
  for (const char* json : {R"({"hex": "abc"})", R"({"hex": "-1"})", R"({"hex": "1g"})"}) {
    expect_error([&] { return read_text(JsonDocument(json).root()); }, "$.hex", "pairs");
  }
}

TEST(Json, TheNearestNameIsSuggested) {
  const std::vector<std::string_view> known{"Health", "game::Position", "Velocity", "Wealth"};
  for (const char* typed : {"Postion", "POSITION", "Psoition", "Position", "Pos"}) {
    EXPECT_EQ(suggest(typed, known), "; did you mean \"game::Position\"?") << typed;
  }
  EXPECT_EQ(suggest("Weath", known), "; did you mean \"Wealth\"?");
  EXPECT_EQ(suggest("Sprite", known),
            R"(; known: "Health", "game::Position", "Velocity", "Wealth")");
}

}  // namespace
}  // namespace weft::detail
