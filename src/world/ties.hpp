#pragma once

#include "storage/relation.hpp"
#include "world/core.hpp"

namespace weft::detail {

/// Makes its stores and its annex if need be. The types may be those of any world's records.
Relation open_relation(WorldCore& world, const RelationInfo& info);
/// The same for the relation whose sources are in this store, of any world.
Relation open_relation(WorldCore& world, const Store& outgoing);

}  // namespace weft::detail
