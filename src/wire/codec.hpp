// Reflected values to and from messages, between processes whose types agree and whose entities
// have other handles.
#pragma once

#include <cstdint>

#include "weft/base/type.hpp"
#include "weft/storage/state.hpp"
#include "wire/bytes.hpp"

namespace weft::detail::wire {

/// Between this world's entities and the numbers that stand for them. Null is always 0. As it is,
/// it keeps their bits.
class Names {
 public:
  Names() = default;
  Names(const Names&) = delete;
  Names& operator=(const Names&) = delete;
  virtual ~Names() = default;

  virtual std::uint64_t name_of(Entity entity) { return entity.bits(); }
  virtual Entity entity_named(std::uint64_t name) { return Entity::from_bits(name); }
};

/// Each value takes at least one byte.
class Codec {
 public:
  /// An unreflected type is an `Error`.
  explicit Codec(const Type& type);

  void write(Writer& out, const void* value, Names& names) const {
    if (flat_) return out.append({static_cast<const std::byte*>(value), type_->size});
    write_fields(out, value, names);
  }
  /// Over a value that exists. What is malformed is an `Error`.
  void read(Reader& in, void* value, Names& names) const;

  /// For what is stored for a component, which may be in lanes.
  void write_stored(Writer& out, const TypeInfo& component, const void* stored, Names& names) const;

  [[nodiscard]] const Type& type() const noexcept { return *type_; }
  [[nodiscard]] bool has_entities() const noexcept { return has_entities_; }
  /// Whether a value and its form in a message are the same bytes.
  [[nodiscard]] bool flat() const noexcept { return flat_; }
  /// Of its names, fields and enumerators. It is the same on every platform.
  [[nodiscard]] std::uint64_t fingerprint() const noexcept { return fingerprint_; }

 private:
  void write_fields(Writer& out, const void* value, Names& names) const;

  const Type* type_;
  std::uint64_t fingerprint_;
  bool has_entities_;
  bool flat_;
};

}  // namespace weft::detail::wire
