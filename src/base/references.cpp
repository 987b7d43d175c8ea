#include "base/references.hpp"

#include <algorithm>

namespace weft::detail {
namespace {

/// The types around the one being looked at, since a type may hold a vector of itself.
struct Enclosing {
  const Type* type;
  const Enclosing* outer;
};

References find_within(const Type& type, const Enclosing* outer, bool& recursive) noexcept {
  if (type.kind == Type::Kind::entity) return References::fixed;
  for (const Enclosing* around = outer; around != nullptr; around = around->outer) {
    if (around->type != &type) continue;
    recursive = true;
    return References::absent;
  }
  const Enclosing here{&type, outer};
  References found = References::absent;
  for (const Field& field : type.fields) {
    found = std::max(found, find_within(field.type(), &here, recursive));
  }
  if (type.sequence.length == nullptr) return found;
  found = find_within(type.element(), &here, recursive);
  return found == References::absent || type.kind == Type::Kind::array ? found
                                                                       : References::varying;
}

}  // namespace

References find_references(const Type& type) noexcept {
  bool recursive = false;
  const References found = find_within(type, nullptr, recursive);
  return recursive && found == References::fixed ? References::varying : found;
}

}  // namespace weft::detail
