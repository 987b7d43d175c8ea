// The core of Weft: worlds, queries, schedules and transactions.
//
// Tools that would slow every build have headers of their own, beside this one.
#pragma once

#include "weft/base/components.hpp"
#include "weft/base/entity.hpp"
#include "weft/base/error.hpp"
#include "weft/base/executor.hpp"
#include "weft/base/random.hpp"
#include "weft/base/reflect.hpp"
#include "weft/base/traits.hpp"
#include "weft/base/value.hpp"
#include "weft/query/query.hpp"
#include "weft/schedule/declaration.hpp"
#include "weft/schedule/schedule.hpp"
#include "weft/schedule/thread_pool.hpp"
#include "weft/transaction/shared_world.hpp"
#include "weft/version.h"
#include "weft/world/commands.hpp"
#include "weft/world/diff.hpp"
#include "weft/world/history.hpp"
#include "weft/world/world.hpp"
