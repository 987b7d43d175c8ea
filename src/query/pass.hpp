// Binding a signature to a state, and guarding the state while the pass runs.
#pragma once

#include <cstdint>

#include "weft/query/cursor.hpp"
#include "world/core.hpp"

namespace weft::detail {

/// Null unless the pass may change the world.
inline WorldCore* writable_world(const Pass& pass) noexcept {
  return pass.source.mode == Source::Mode::exclusive ? static_cast<WorldCore*>(pass.source.world)
                                                     : nullptr;
}

/// Fills `pass.stores`.
void find_stores(const Pass& pass);

/// Checks the source, and finds the stores. A world that other threads may be reading is bound as
/// shared.
Pass bind(const Source& source, const Signature& signature, Store** stores);

/// Fails if a resource is missing, or an outer pass only reads what this one writes. Holds alone
/// the resources that it writes.
void admit(const Pass& pass);

/// Counts the pass in or out, so that structural changes and stray writes are refused. Gives false
/// if there is nothing to guard.
bool raise_guard(const Pass& pass) noexcept;
void lower_guard(const Pass& pass) noexcept;

/// Keeps the present values of what the pass both writes and reads from other entities. Between
/// systems no reference is alive, so pages are shared; otherwise they are copied.
void pin(const Pass& pass, bool between_systems);
void unpin(const Pass& pass) noexcept;

/// Calls `visit` with each term through which a signature reads other entities' components.
template <class Visit>
void for_each_distant(const Signature& signature, const Visit& visit, bool inner = false) {
  for (const Term& term : signature.terms()) {
    const bool reads_row =
        (term.of_row() || term.role == Role::parent) && term.access != Touch::filter;
    if (term.role == Role::lookup || (inner && reads_row)) visit(term);
    if (term.role == Role::query) for_each_distant(*term.nested, visit, true);
  }
}

/// Whether entities of this layout can match.
bool matches(const Pass& pass, const Layout& layout) noexcept;

}  // namespace weft::detail
