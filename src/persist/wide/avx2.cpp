#include "persist/wide/bodies.hpp"

const weft::detail::ByteKernels weft::detail::wide_kernels = own_kernels;
