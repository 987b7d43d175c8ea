#include "world/diff.hpp"

#include <algorithm>

namespace weft::detail {

Diff diff(const State& before, const State& after, Watched watched) {
  const auto side_of = [&](const State& state) {
    if (watched.type == nullptr) return Side{state, nullptr, true};
    return Side{state, find_store(state, *watched.type)};
  };
  Diff found;
  std::vector<Entity>* const lists[] = {&found.added, &found.removed, &found.modified};
  for_each_change(side_of(before), side_of(after), watched.equal,
                  [&](Change::Kind kind, Entity entity, const void* /*old*/) {
                    lists[kind]->push_back(entity);
                  });
  for (std::vector<Entity>* list : lists) {
    if (!std::ranges::is_sorted(*list)) std::ranges::sort(*list);
  }
  return found;
}

}  // namespace weft::detail
