// Reflection must be the same in every file, so the rows that need it have types of their own.
#pragma once

#include <weft/weft.hpp>

#include "workload.hpp"

namespace bench {

template <class T>
struct Saved : T {};

WEFT_REFLECT(Saved<Position>, x, y, z);
WEFT_REFLECT(Saved<Velocity>, x, y, z);
WEFT_REFLECT(Saved<Acceleration>, x, y, z);
WEFT_REFLECT(Saved<Health>, hp, max);
WEFT_REFLECT(Saved<Damage>, attack, defence);
WEFT_REFLECT(Saved<Age>, seconds);

}  // namespace bench
