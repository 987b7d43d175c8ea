/* For C and C++. The build reads its version from here. */
#pragma once

/* NOLINTBEGIN(modernize-macro-to-enum) */
#define WEFT_VERSION_MAJOR 0
#define WEFT_VERSION_MINOR 1
#define WEFT_VERSION_PATCH 0
/* NOLINTEND(modernize-macro-to-enum) */
