#include <charconv>

#include "weft/base/components.hpp"

namespace weft {
namespace {

constexpr std::string_view uuid_pattern = "00000000-0000-0000-0000-000000000000";

}  // namespace

Uuid Uuid::random(Random& stream) noexcept {
  constexpr std::uint64_t version_field = 0xf000;
  const std::uint64_t first = stream.u64();
  return {(first & ~version_field) | 0x4000, stream.u64() >> 2 | std::uint64_t{1} << 63};
}

std::optional<Uuid> Uuid::parse(std::string_view text) noexcept {
  if (text.size() != uuid_pattern.size()) return std::nullopt;
  Uuid uuid;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (uuid_pattern[i] == '-') {
      if (text[i] != '-') return std::nullopt;
      continue;
    }
    unsigned digit = 0;
    if (std::from_chars(&text[i], &text[i] + 1, digit, 16).ec != std::errc()) return std::nullopt;
    uuid = {uuid.high << 4 | uuid.low >> 60, uuid.low << 4 | digit};
  }
  return uuid;
}

std::string Uuid::text() const {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string result(uuid_pattern);
  Uuid rest = *this;
  for (char& letter : result) {
    if (letter == '-') continue;
    letter = digits[rest.high >> 60];
    rest = {rest.high << 4 | rest.low >> 60, rest.low << 4};
  }
  return result;
}

}  // namespace weft
