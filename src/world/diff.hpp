#pragma once

#include "storage/differences.hpp"
#include "weft/world/diff.hpp"

namespace weft::detail {

/// Calls `visit(kind, entity, old)` for what was removed, and then for what was added or modified.
/// `old` is null unless it was modified.
/// Without `equal`, every value in a page that is not shared counts as modified.
template <class Visit>
void for_each_change(const Side& before, const Side& after, Equality equal, Visit&& visit) {
  for_each_unshared(before, after, false,
                    [&](Entity entity, const void* /*old*/, const void* /*now*/) {
                      visit(Change::removed, entity, nullptr);
                    });
  for_each_unshared(after, before, true, [&](Entity entity, const void* now, const void* old) {
    if (old == nullptr) {
      visit(Change::added, entity, old);
      return;
    }
    const TypeInfo& type = after.store->type->info;
    const WholeValue whole(type, old);
    if (equal == nullptr || !equal(whole.get(), WholeValue(type, now).get())) {
      visit(Change::modified, entity, whole.get());
    }
  });
}

}  // namespace weft::detail
