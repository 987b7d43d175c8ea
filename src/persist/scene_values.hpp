// Reflected values to and from JSON.
#pragma once

#include <functional>
#include <string>

#include "persist/converter.hpp"
#include "persist/encoder.hpp"
#include "persist/json_scalars.hpp"
#include "persist/json_writer.hpp"
#include "weft/base/value.hpp"

namespace weft::detail {

/// A default value in memory of its own; zeros for a plain type that has none.
class FreshValue {
 public:
  [[nodiscard]] static bool possible(const TypeInfo& type) noexcept;

  explicit FreshValue(const TypeInfo& type)
      : type_(type.contents()), memory_(type.lifetime), blank_(type, memory_.get()) {}

  [[nodiscard]] void* data() const noexcept { return blank_.get(); }
  [[nodiscard]] Value value() const noexcept { return {type_, data()}; }

 private:
  const Type& type_;
  Specimen memory_;
  Blank blank_;
};

/// By its name, or by one that it used to have. Null if there is none.
const Field* find_field(const Type& type, std::string_view name) noexcept;

struct ValueReader {
  JsonAllowance& allowance;
  std::function<Entity(JsonValue)> entity;  ///< For a reference that is not null.
  bool keeps_elements = false;  ///< Those of a list are written over, and not made afresh.

  /// Sets what `json` gives, and leaves other fields as they are.
  void read(JsonValue json, const Value& value) const;
};

struct ValueWriter {
  JsonWriter& json;
  std::function<std::string(Entity)> label;  ///< Empty for null.

  void write(const ConstValue& value) const;
};

}  // namespace weft::detail
