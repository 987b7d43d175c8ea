// From saved values to values in memory, whose types may have changed since.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "persist/allowance.hpp"
#include "weft/persist/saved_value.hpp"

namespace weft::detail {

/// Fails if the type has no default. A trivially copyable one without any starts as zeros.
void construct_default(const Type& type, void* place);

/// Whether the shape is of fixed size, and is what the type would be saved as now.
bool is_unchanged(std::span<const SavedShape> shapes, std::uint32_t index, const Type& type);

class Converter {
 public:
  /// `allowance` is charged for strings and vectors, and `unknown` gets the fields that are left
  /// out.
  Converter(std::span<const SavedShape> shapes, Allowance& allowance,
            std::set<std::string>& unknown)
      : shapes_(shapes), allowance_(allowance), unknown_(unknown) {}

  /// Writes a checked value over a default one.
  void convert(std::uint32_t shape, const std::byte* saved, const Type& type, void* value) {
    convert(SavedValue(shapes_.data(), shape, saved), type, value, {type.name, {}, false});
  }

 private:
  struct Place {
    std::string_view type;
    std::string_view field;
    /// Within a value that will be migrated, what does not fit keeps its default, and is reported.
    bool lenient;
  };
  /// For each saved field or enumerator, the index of the type's own, or `none`.
  using Matches = std::vector<std::uint32_t>;

  void convert(const SavedValue& saved, const Type& type, void* value, Place place);
  void convert_fields(const SavedValue& saved, const Type& type, void* value, Place place);
  void convert_elements(const SavedValue& saved, const Type& type, void* value, Place place);
  bool convert_enumerator(const SavedValue& saved, const Type& type, void* value, Place place);
  void convert_number(const SavedValue& saved, const Type& type, void* value, Place place);
  template <class... Parts>
  void fail_unless_lenient(const Place& place, const Parts&... parts);
  const Matches& match(const SavedShape& shape, const Type& type);

  std::span<const SavedShape> shapes_;
  Allowance& allowance_;
  std::set<std::string>& unknown_;
  std::map<std::pair<const SavedShape*, const Type*>, Matches> matches_;
};

/// A default value to convert into, for as long as it takes to move it somewhere.
class Blank {
 public:
  /// `place` is raw memory.
  Blank(const TypeInfo& type, void* place) : type_(type), value_(place) {
    construct_default(type.contents(), place);
  }
  Blank(const Blank&) = delete;
  Blank& operator=(const Blank&) = delete;
  ~Blank() {
    if (type_.lifetime.destroy != nullptr) type_.lifetime.destroy(value_, 1);
  }

  [[nodiscard]] void* get() const noexcept { return value_; }

 private:
  const TypeInfo& type_;
  void* value_;
};

}  // namespace weft::detail
