#include "persist/value_difference.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "persist/refuse.hpp"
#include "persist/shapes.hpp"

namespace weft::detail {
namespace {

bool same_leaf(const SavedValue& a, const SavedValue& b) {
  using enum Type::Kind;
  if (is_integer(a.kind()) && is_integer(b.kind())) {
    return a.bits() == b.bits() && (a.kind() == b.kind() || a.bits() >> 63 == 0);
  }
  if (a.kind() != b.kind()) return false;
  if (a.kind() == floating) {
    return std::bit_cast<std::uint64_t>(a.as_double()) ==
               std::bit_cast<std::uint64_t>(b.as_double()) ||
           (std::isnan(a.as_double()) && std::isnan(b.as_double()));
  }
  if (a.kind() == string || (a.kind() == enumeration && !a.as_string().empty())) {
    return a.as_string() == b.as_string();
  }
  return a.bits() == b.bits();
}

std::vector<SavedValue> parts_of(const SavedValue& value) {
  std::vector<SavedValue> parts;
  parts.reserve(value.size());
  value.each([&](std::size_t /*index*/, const SavedValue& part) { parts.push_back(part); });
  return parts;
}

}  // namespace

bool for_each_value_difference(const std::optional<SavedValue>& a,
                               const std::optional<SavedValue>& b, std::string& path,
                               const VisitValueDifference& visit) {
  using enum Type::Kind;
  if (!a || !b) return visit(a ? a->text() : "absent", b ? b->text() : "absent");
  if (a->kind() != b->kind() || (a->kind() != structure && !is_sequence(a->kind()))) {
    return same_leaf(*a, *b) || visit(a->text(), b->text());
  }
  if (a->kind() == optional) {
    if (a->size() != b->size()) return visit(a->text(), b->text());
    return a->size() == 0 || for_each_value_difference((*a)[0], (*b)[0], path, visit);
  }
  const std::vector<SavedValue> parts_a = parts_of(*a);
  const std::vector<SavedValue> parts_b = parts_of(*b);
  const std::size_t length = path.size();
  const auto compare = [&](std::string_view field, std::size_t i, std::size_t j) {
    if (a->kind() == structure) {
      path.append(length == 0 ? "" : ".").append(field);
    } else {
      path += joined("[", i, "]");
    }
    const bool going = for_each_value_difference(
        i < parts_a.size() ? std::optional(parts_a[i]) : std::nullopt,
        j < parts_b.size() ? std::optional(parts_b[j]) : std::nullopt, path, visit);
    path.resize(length);
    return going;
  };
  if (a->kind() != structure) {
    for (std::size_t i = 0; i < std::max(parts_a.size(), parts_b.size()); ++i) {
      if (!compare({}, i, i)) return false;
    }
    return true;
  }
  const std::vector<SavedField>& fields_b = b->shape().fields;
  std::vector<bool> matched(fields_b.size());
  for (std::size_t i = 0; i < parts_a.size(); ++i) {
    const std::string& name = a->shape().fields[i].name;
    std::size_t j = i;
    if (j >= fields_b.size() || fields_b[j].name != name) {
      j = static_cast<std::size_t>(std::ranges::find(fields_b, name, &SavedField::name) -
                                   fields_b.begin());
    }
    if (j < matched.size()) matched[j] = true;
    if (!compare(name, i, j)) return false;
  }
  for (std::size_t j = 0; j < fields_b.size(); ++j) {
    if (!matched[j] && !compare(fields_b[j].name, parts_a.size(), j)) return false;
  }
  return true;
}

}  // namespace weft::detail
