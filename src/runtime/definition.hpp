#pragma once

#include <deque>
#include <string>
#include <vector>

#include "runtime/counted.hpp"
#include "runtime/schema.hpp"

namespace weft::detail::runtime {

/// The descriptors of a type that no compiler has seen. To the core it is a reflected struct like
/// any other, and two with one name and layout are one type.
class Definition final : public Counted {
 public:
  explicit Definition(Schema schema);

  [[nodiscard]] const TypeInfo& info() const noexcept { return info_; }

 private:
  const Type& describe(const SchemaField& field);

  Schema schema_;
  std::string identity_;
  std::deque<Type> arrays_;
  std::vector<Field> fields_;
  Type type_;
  TypeName name_;
  TypeInfo info_;
};

}  // namespace weft::detail::runtime
