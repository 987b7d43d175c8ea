#include "inspector/frame.hpp"

#include <algorithm>

#include "persist/json_source.hpp"
#include "persist/json_suggestion.hpp"

namespace weft::detail::inspector {

std::uint32_t Frame::find_type(std::string_view name) const {
  const auto found = std::ranges::lower_bound(types, name, std::less<>(), &FrameType::name);
  if (found == types.end() || found->name != name) return none;
  return static_cast<std::uint32_t>(found - types.begin());
}

std::uint32_t Frame::type_named(std::string_view name) const {
  if (const std::uint32_t type = find_type(name); type != none) return type;
  std::vector<std::string_view> names;
  names.reserve(types.size());
  for (const FrameType& type : types) names.emplace_back(type.name);
  raise(ErrorKind::absent, in_quotes(name).insert(0, "there is no type ") + suggest(name, names));
}

std::string Frame::name_of(Entity entity) const {
  const std::uint32_t type = find_type(type_of<Name>().name);
  std::vector<std::byte> scratch;
  const auto name = type == none ? std::nullopt : component(type, entity, scratch);
  if (!name || !name->has("text") || (*name)["text"].kind() != Type::Kind::string) return {};
  return std::string((*name)["text"].as_string());
}

}  // namespace weft::detail::inspector
