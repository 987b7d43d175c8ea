#include "tree_rows.hpp"

#include <string>
#include <utility>

#include "row_parts.hpp"
#include "sides/memory_warmth.hpp"
#include "sides/trees.hpp"

namespace bench {
namespace {

Row propagation_row(std::string name, Forest forest, Target target) {
  using entt_side::Traversal;
  return {
      .name = std::move(name),
      .unit = nanoseconds_each(million),
      .steps = 6,
      .sides = {side(weft_library, "Parent", weft_side::propagate, million, forest, std::size_t{1}),
                side("Weft on two threads", "Parent", weft_side::propagate, million, forest,
                     std::size_t{2}),
                side(entt_library, "recursive", entt_side::propagate, million, forest,
                     Traversal::recursive),
                side(entt_library, "sorted group", entt_side::propagate, million, forest,
                     Traversal::sorted)},
      .targets = {std::move(target)}};
}

}  // namespace

void add_tree_rows(std::vector<Row>& rows) {
  rows.push_back(
      propagation_row("tree/propagate", Forest::top_down, Target::speedup(2, entt_library)));
  rows.push_back(propagation_row("tree/shuffled", Forest::shuffled, Target::ratio(entt_library)));
  rows.push_back(propagation_row("tree/changing", Forest::changing, Target::ratio(entt_library)));

  constexpr std::size_t ships = 100'000;
  rows.push_back({.name = "tree/instantiate",
                  .unit = {"ns/prefab", 1e9 / ships},
                  .method = Method::staged,
                  .steps = 2,
                  .sides = {{weft_library, "instantiate",
                             [] { return on_warm_memory(weft_side::instantiate(ships)); }},
                            {entt_library, "factory",
                             [] { return on_warm_memory(entt_side::instantiate(ships)); }}},
                  .targets = {Target::speedup(2, entt_library)}});
}

}  // namespace bench
