#include "runtime/leaves.hpp"

#include "persist/refuse.hpp"
#include "runtime/scratch.hpp"

namespace weft::detail::runtime {
namespace {

constexpr std::size_t max_leaves = 4096;

struct LeafFinder {
  /// `value` is raw memory, whose address alone is used.
  void add(const std::string& path, const Type& type, std::byte* value) {
    const Type* element = &type;
    while (element->kind == Type::Kind::array) element = &element->element();
    const std::optional<Scalar> scalar = scalar_of(*element);
    const bool listed = element != &type;
    if (leaves.found.size() == max_leaves || (listed && type.sequence.length(value) == 0)) {
      leaves.complete = false;
    } else if (scalar && !(listed && scalar == Scalar::text)) {
      const auto offset = static_cast<std::size_t>(value - whole);
      const std::size_t count = listed ? type.size / element->size : 0;
      leaves.found.push_back({{path.empty() ? "value" : path, *scalar, offset, count}, element});
    } else if (listed) {
      for (std::size_t i = 0; i < type.sequence.length(value); ++i) {
        add(joined(path, "[", i, "]"), type.element(), value + i * type.element().size);
      }
    } else {
      leaves.complete = leaves.complete && type.kind == Type::Kind::structure;
      for (const Field& field : type.fields) {
        add(joined(path, path.empty() ? "" : ".", field.name), field.type(),
            static_cast<std::byte*>(field.locate(value)));
      }
    }
  }

  const std::byte* whole;
  Leaves leaves = {};
};

}  // namespace

Leaves leaves_of(const TypeInfo& type) {
  if (type.tag) return {};
  const Scratch specimen(type.lifetime.size, type.lifetime.alignment);
  LeafFinder finder{specimen.get()};
  finder.add("", type.contents(), specimen.get());
  return std::move(finder.leaves);
}

}  // namespace weft::detail::runtime
