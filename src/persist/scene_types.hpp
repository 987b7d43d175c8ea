#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "persist/json_document.hpp"
#include "weft/storage/state.hpp"

namespace weft::detail {

/// The types that a scene may name.
class SceneTypes {
 public:
  explicit SceneTypes(const State& world) noexcept : world_(world) {}

  /// Fails at `where` unless the world knows it, and a scene can make one. `role` is for messages.
  const TypeInfo& find(std::string_view name, std::string_view role, JsonValue where);

 private:
  [[noreturn]] void fail_unknown(std::string_view name, std::string_view role,
                                 JsonValue where) const;

  const State& world_;
  std::map<std::string, const TypeInfo*, std::less<>> found_;
};

}  // namespace weft::detail
