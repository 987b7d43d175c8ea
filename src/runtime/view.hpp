// A type as other code sees it: some or all of its fields, matched by name, in that code's layout.
// Below, a value in that layout is outer, and one in the world is inner.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "runtime/leaves.hpp"
#include "weft/storage/state.hpp"

namespace weft::detail::runtime {

/// Inner values: consecutive, or else picked one by one. With neither, there are none.
struct Column {
  std::byte* first = nullptr;
  void* const* picked = nullptr;
  std::size_t count = 0;
  bool in_lanes = false;

  static Column one(const void* value, bool in_lanes = false) noexcept {
    return {static_cast<std::byte*>(const_cast<void*>(value)), nullptr, 1, in_lanes};
  }
};

/// Strings that a write has replaced, and what they were.
using ReplacedStrings = std::vector<std::pair<std::string*, std::string>>;

class View {
 public:
  /// `owner` keeps `type`. A field that the type lacks, or has in another kind, is an `Error`.
  View(Schema schema, const TypeInfo& type, std::shared_ptr<const void> owner);

  /// Of a new type, with that layout.
  static std::shared_ptr<const View> define(Schema schema);

  [[nodiscard]] const Schema& schema() const noexcept { return schema_; }
  [[nodiscard]] const std::string& name() const noexcept { return schema_.name; }
  [[nodiscard]] std::size_t size() const noexcept { return schema_.size; }
  [[nodiscard]] const TypeInfo& type() const noexcept { return type_; }
  /// The inner type's, for each field.
  [[nodiscard]] std::span<const Type* const> field_types() const noexcept { return field_types_; }
  /// Whether it lists every field of the type.
  [[nodiscard]] bool is_whole() const noexcept { return whole_; }
  /// Whether the values in a column are outer ones too.
  [[nodiscard]] bool fits(const Column& column) const noexcept {
    return same_layout_ && column.picked == nullptr && !column.in_lanes;
  }
  /// Whether the two layouts are the same, and have no padding.
  [[nodiscard]] bool is_flat() const noexcept { return flat_; }

  /// What is stored for one row.
  [[nodiscard]] std::byte* at(const Column& column, std::size_t row) const noexcept;

  /// It leaves the padding of `outer` alone, and cuts text that is too long.
  void read(std::byte* outer, const Column& inner) const noexcept;
  /// Text that is as `read` gave it leaves its string alone.
  void write(const Column& inner, const std::byte* outer,
             ReplacedStrings* replaced = nullptr) const;
  void write_all_but_text(const Column& inner, const std::byte* outer) const noexcept;

  /// Makes a default value in raw memory, with the fields of `outer` unless that is null. If it
  /// throws, nothing stays constructed.
  void construct(void* place, const std::byte* outer) const;
  /// Fails if `construct` would for want of a default.
  void require_default() const;

 private:
  struct Move {
    std::size_t outer;
    std::size_t inner;
    std::size_t bytes;
  };

  void match(const SchemaField& field, const Leaves& leaves);

  Schema schema_;
  const TypeInfo& type_;
  std::shared_ptr<const void> owner_;
  std::vector<const Type*> field_types_;
  std::vector<Move> moves_;
  std::vector<Move> texts_;
  bool whole_ = false;
  bool same_layout_ = false;
  bool flat_ = false;
};

using ViewPointer = std::shared_ptr<const View>;

/// A type's own layout, less its strings, vectors and optionals.
Schema schema_of(const TypeInfo& type, std::string name);

}  // namespace weft::detail::runtime
