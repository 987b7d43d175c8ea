#include "persist/json_suggestion.hpp"

#include <algorithm>
#include <array>
#include <cstddef>

#include "persist/json_source.hpp"

namespace weft::detail {
namespace {

constexpr std::size_t longest_compared = 64;

char folded(char letter) noexcept {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

/// Insertions, deletions, replacements and swaps of neighbours, blind to case. Some number not
/// below `bound` if that is reached.
std::size_t edit_distance(std::string_view a, std::string_view b, std::size_t bound) noexcept {
  while (!a.empty() && !b.empty() && a.front() == b.front()) a.remove_prefix(1), b.remove_prefix(1);
  a = a.substr(0, longest_compared);
  b = b.substr(0, longest_compared);
  if (std::max(a.size(), b.size()) - std::min(a.size(), b.size()) >= bound) return bound;
  std::array<std::size_t, longest_compared + 1> rows[3];
  for (std::size_t j = 0; j <= b.size(); ++j) rows[0][j] = j;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i - 1) % 3];
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t cost = folded(a[i - 1]) == folded(b[j - 1]) ? 0 : 1;
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + cost});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], rows[(i - 2) % 3][j - 2] + 1);
      }
    }
  }
  return rows[a.size() % 3][b.size()];
}

std::string_view unqualified(std::string_view name) noexcept {
  return name.substr(name.find_last_of(':') + 1);
}

}  // namespace

std::string suggest(std::string_view name, std::span<const std::string_view> known) {
  const std::string_view* nearest = nullptr;
  std::size_t least = (std::min(unqualified(name).size(), longest_compared) + 1) / 3 + 1;
  for (const std::string_view& other : known) {
    std::size_t distance = edit_distance(unqualified(name), unqualified(other), least);
    const bool shortened = name.size() >= 3 && unqualified(other).starts_with(name);
    if (shortened && nearest == nullptr) distance = std::min(distance, least - 1);
    if (distance < least) {
      least = distance;
      nearest = &other;
    }
  }
  if (nearest != nullptr) return std::string("; did you mean ").append(in_quotes(*nearest)) + '?';

  std::string list;
  for (const std::string_view other : known) {
    if (list.size() > 300) return list + ", ...";
    list.append(list.empty() ? "; known: " : ", ").append(in_quotes(other));
  }
  return list;
}

}  // namespace weft::detail
