// Weft keeps the memory of destroyed worlds, while malloc may hand a rival's back to the kernel.
// These put the sides of a staged row on equal terms. `prepare` must free what `step` allocated.
#pragma once

#include "harness/trial.hpp"

namespace bench {

/// While it lives, malloc keeps all that is freed, so that steps reuse pages already touched.
TrialPointer on_warm_memory(TrialPointer trial);

/// Weft and malloc return all their spare memory to the kernel.
void return_free_memory();

/// It does so before each step.
TrialPointer on_cold_memory(TrialPointer trial);

}  // namespace bench
