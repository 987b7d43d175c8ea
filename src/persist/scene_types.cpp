#include "persist/scene_types.hpp"

#include <algorithm>
#include <vector>

#include "persist/json_source.hpp"
#include "persist/json_suggestion.hpp"
#include "persist/outline.hpp"
#include "persist/refuse.hpp"
#include "persist/scene_values.hpp"
#include "weft/world/known_types.hpp"

namespace weft::detail {

void SceneTypes::fail_unknown(std::string_view name, std::string_view role, JsonValue where) const {
  std::vector<std::string_view> names;
  for (const TypeInfo* type : known_types(world_)) {
    if (is_reflected(*type)) names.push_back(type->contents().name);
  }
  std::ranges::sort(names);
  where.fail(ErrorKind::absent, joined("unknown ", role, " ", in_quotes(name)) +
                                    suggest(name, names) +
                                    " (world.declare<...>() makes a type known)");
}

const TypeInfo& SceneTypes::find(std::string_view name, std::string_view role, JsonValue where) {
  if (const auto found = found_.find(name); found != found_.end()) return *found->second;
  const TypeInfo* type = find_known(world_, name);
  if (type == nullptr) type = find_known(world_, std::string("weft::").append(name));
  if (type == nullptr) fail_unknown(name, role, where);
  const auto require = [&](bool holds, std::string_view reason) {
    if (!holds) where.fail(ErrorKind::misuse, joined("a scene cannot make a ", name, ": ", reason));
  };
  require(is_reflected(*type), "it is not reflected; list its fields with WEFT_REFLECT");
  require(type->copyable, "it must be copyable and versioned");
  require(FreshValue::possible(*type), "give it a default constructor");
  return *found_.emplace(name, type).first->second;
}

}  // namespace weft::detail
