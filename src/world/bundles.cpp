#include "world/bundles.hpp"

#include <algorithm>

#include "weft/world/component_list.hpp"

namespace weft::detail {

const Bundle& Bundles::of(std::span<const TypeInfo* const> types) {
  std::uint32_t hash = 0;
  for (const TypeInfo* type : types) hash = hash * 31 + type->hash;
  for (auto [found, end] = entries_.equal_range(hash); found != end; ++found) {
    if (std::ranges::equal(found->second.types, types)) return found->second.bundle;
  }
  Entry fresh{{types.begin(), types.end(), entries_.get_allocator()}, {}};
  Entry& entry = entries_.emplace(hash, std::move(fresh))->second;
  return entry.bundle = {entry.types.data(), static_cast<std::uint32_t>(types.size()), hash};
}

Arguments::Arguments(WorldCore& world, const Bundle& bundle, void* const* given)
    : types(world.pool), values(world.pool) {
  const auto put = [&](const TypeInfo& type, void* value) {
    const TypeInfo* own = &world.family().enrol(type).info;
    const auto place = static_cast<std::size_t>(std::ranges::find(types, own) - types.begin());
    if (place == types.size()) types.push_back(own);
    values.resize(types.size());
    values[place] = value;
  };
  for (const TypeInfo* type : std::span(bundle.types, bundle.size)) {
    void* value = *given++;
    if (type->duty != duty_list) {
      put(*type, value);
      continue;
    }
    for (const ListedValue& listed : values_in(*static_cast<ComponentList*>(value))) {
      put(*listed.type, listed.value);
    }
  }
}

}  // namespace weft::detail
