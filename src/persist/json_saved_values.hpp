#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "persist/json_scalars.hpp"
#include "weft/persist/image.hpp"

namespace weft::detail {

/// Turns JSON into saved values. Where a value has other fields than its shape, the loading world's
/// types make up for it; with no such world, that is an `Error`.
class SavedValueReader {
 public:
  SavedValueReader(std::span<const SavedShape> shapes, const State* loader, std::uint64_t max_bytes)
      : shapes_(shapes), loader_(loader), allowance_(max_bytes) {}

  void append(JsonValue json, const SavedType& type, SavedValues& values);

  /// The fields that were left out, as `Type.field`.
  [[nodiscard]] const std::set<std::string>& unknown() const noexcept { return unknown_; }

 private:
  void read(JsonValue json, const SavedShape& shape, std::vector<std::byte>& bytes);
  std::uint64_t read_enumeration(JsonValue json, const SavedShape& shape);
  void read_struct(JsonValue json, const SavedShape& shape, std::vector<std::byte>& bytes);
  void read_list(JsonValue json, const SavedShape& shape, std::vector<std::byte>& bytes);
  /// The place of a field or an enumerator, or `none`.
  std::uint32_t find_member(const SavedShape& shape, std::string_view name);
  [[noreturn]] void fail_member(JsonValue json, const SavedShape& shape, std::string_view name);
  /// Of the field at the end of `path_`.
  const std::vector<std::byte>& default_bytes(JsonValue parent, const SavedShape& shape);

  std::span<const SavedShape> shapes_;
  const State* loader_;
  JsonAllowance allowance_;
  std::vector<std::string_view> path_;             ///< The type, then fields; empty for an element.
  std::vector<std::optional<JsonValue>> members_;  ///< Of each struct along the path.
  std::map<const SavedShape*, std::map<std::string_view, std::uint32_t>> places_;
  std::map<std::vector<std::string_view>, std::vector<std::byte>> defaults_;
  std::set<std::string> unknown_;
};

}  // namespace weft::detail
