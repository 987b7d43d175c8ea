// Reflected values to and from JSON.
#pragma once

#include <functional>
#include <memory>
#include <new>
#include <string>

#include "persist/json_scalars.hpp"
#include "persist/json_writer.hpp"
#include "weft/base/value.hpp"

namespace weft::detail {

/// Whether its name and all its contents can be written.
bool is_reflected(const TypeInfo& type) noexcept;

/// A default value; zeros for a plain type that has none.
class FreshValue {
 public:
  [[nodiscard]] static bool possible(const TypeInfo& type) noexcept;

  explicit FreshValue(const TypeInfo& type);
  FreshValue(const FreshValue&) = delete;
  FreshValue& operator=(const FreshValue&) = delete;
  ~FreshValue();

  [[nodiscard]] void* data() const noexcept { return data_.get(); }
  [[nodiscard]] Value value() const noexcept { return {type_->contents(), data()}; }

 private:
  struct Release {
    std::align_val_t alignment;
    void operator()(void* data) const noexcept { ::operator delete(data, alignment); }
  };

  const TypeInfo* type_;
  std::unique_ptr<void, Release> data_;
};

/// By its name, or by one that it used to have. Null if there is none.
const Field* find_field(const Type& type, std::string_view name) noexcept;

struct ValueReader {
  JsonAllowance& allowance;
  std::function<Entity(JsonValue)> entity;  ///< For a reference that is not null.

  /// Sets what `json` gives, and leaves other fields as they are.
  void read(JsonValue json, const Value& value) const;
};

struct ValueWriter {
  JsonWriter& json;
  std::function<std::string(Entity)> label;  ///< Empty for null.

  void write(const ConstValue& value) const;
};

}  // namespace weft::detail
