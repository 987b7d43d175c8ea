#pragma once

#include <array>
#include <cstddef>
#include <tuple>
#include <weft/weft.hpp>

#include "property/world_model.hpp"
#include "support/layouts.hpp"

namespace weft::test {

/// Large enough that a few rows fill a page.
struct Large {
  int value = 0;
  std::array<std::byte, 8'000> filler{};
};
using Plain = HealthIn<Storage::table>;
using SparsePlain = HealthIn<Storage::sparse>;
using Tag = FrozenIn<Storage::table>;
using SparseTag = FrozenIn<Storage::sparse>;

// Each component as the model sees it.
inline Values::value_type entry(const Tracked& part) { return {Kind::number, part.value()}; }
inline Values::value_type entry(const Plain& part) { return {Kind::plain, part.value}; }
inline Values::value_type entry(const SparsePlain& part) {
  return {Kind::sparse_plain, part.value};
}
inline Values::value_type entry(const Large& part) { return {Kind::large, part.value}; }
inline Values::value_type entry(const Tag&) { return {Kind::tag, 0}; }
inline Values::value_type entry(const SparseTracked& part) { return {Kind::sparse, part.value()}; }
inline Values::value_type entry(const SparseTag&) { return {Kind::sparse_tag, 0}; }
inline Values::value_type entry(const UnversionedTracked& part) {
  return {Kind::unversioned, part.value()};
}

template <class... Parts>
Values values_of(const std::tuple<Parts...>& bundle) {
  return {entry(std::get<Parts>(bundle))...};
}

/// Calls `use` with the bundle that `choice` selects.
template <class Use>
void with_bundle(std::size_t choice, int value, Use use) {
  switch (choice % 12) {
    case 0:
      return use(std::tuple(Tracked(value)));
    case 1:
      return use(std::tuple(Large{.value = value}));
    case 2:
      return use(std::tuple(Tag{}));
    case 3:
      return use(std::tuple(SparseTracked(value)));
    case 4:
      return use(std::tuple(SparseTag{}, UnversionedTracked(value)));
    case 5:
      return use(std::tuple(SparseTracked(value), Tracked(value + 1)));
    case 6:
      return use(std::tuple(Large{.value = value}, Tracked(value + 1), SparseTag{}));
    case 7:
      return use(std::tuple(Plain{value}));
    case 8:
      return use(std::tuple(SparsePlain{value}));
    case 9:
      return use(std::tuple(Tag{}, Plain{value}));
    case 10:
      return use(std::tuple(SparseTag{}));
    default:
      return use(std::tuple(Tag{}, Tracked(value), UnversionedTracked(value + 1)));
  }
}

/// Removes the types of a bundle, through a `World` or through `Commands`.
template <class Target, class... Parts>
auto remove_bundle(Target& target, Entity entity, const std::tuple<Parts...>&) {
  return target.template remove<Parts...>(entity);
}

template <class Source>
Values values_in(const Source& source, Entity entity) {
  Values values;
  const auto note = [&values](const auto*... parts) {
    (static_cast<void>(parts != nullptr && values.insert(entry(*parts)).second), ...);
  };
  note(source.template find<Tracked>(entity), source.template find<Large>(entity),
       source.template find<Plain>(entity), source.template find<SparsePlain>(entity),
       source.template find<Tag>(entity), source.template find<SparseTracked>(entity),
       source.template find<SparseTag>(entity), source.template find<UnversionedTracked>(entity));
  return values;
}

}  // namespace weft::test
