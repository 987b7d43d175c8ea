// Reads what `JsonWriter` writes, and the other spellings of the same values.
#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <string>

#include "persist/json_document.hpp"
#include "weft/base/type.hpp"

namespace weft::detail {

/// False unless all of the text is one such number.
template <class Number>
bool parse_number(std::string_view text, Number& number) noexcept {
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && stop == text.data() + text.size();
}

/// From text such as `3v1`.
std::optional<Entity> parse_id(std::string_view text) noexcept;

bool read_bool(JsonValue json);
/// Exactly, from any whole number such as `1.0` or `1e3`, and for 8 bytes from a string too. A
/// negative result has its sign extended.
std::uint64_t read_integer(JsonValue json, std::size_t bytes, bool is_signed);
inline std::uint32_t read_count(JsonValue json) {
  return static_cast<std::uint32_t>(read_integer(json, 4, false));
}
/// The nearest value, rounded once.
float read_float(JsonValue json);
double read_double(JsonValue json);
/// A string, or `{"hex": "..."}` for any bytes.
std::string read_text(JsonValue json);
/// Null, or the slot and the generation, as in "3v1".
Entity read_id(JsonValue json);

/// Whether it is a string that does not start like a number, and so may name an enumerator.
bool is_word(JsonValue json) noexcept;
void expect_length(JsonValue json, std::size_t length);

/// Whether an optional of this kind has its value in brackets, to tell a null one from none.
constexpr bool may_be_null(Type::Kind kind) noexcept {
  return kind == Type::Kind::entity || kind == Type::Kind::optional;
}
/// The value of an optional that is not null.
JsonValue read_present(JsonValue json, Type::Kind element);

/// What a text may still make a reader allocate: `{}` is two bytes, whatever it stands for.
class JsonAllowance {
 public:
  explicit JsonAllowance(std::uint64_t bytes) noexcept : limit_(bytes), left_(bytes) {}

  /// Fails at `json` if that is more than is left.
  void check(JsonValue json, std::uint64_t count, std::uint64_t size) const;
  void spend(JsonValue json, std::uint64_t count, std::uint64_t size) {
    check(json, count, size);
    left_ -= count * size;
  }

 private:
  std::uint64_t limit_;
  std::uint64_t left_;
};

}  // namespace weft::detail
