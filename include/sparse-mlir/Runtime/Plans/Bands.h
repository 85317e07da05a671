#pragma once

#include "sparse-mlir/Runtime/Core/Pattern.h"

namespace sparse_mlir::runtime {

/// What `BandKernels::measure` gives, or null if the pattern has few bands. Cached, and valid until
/// the current op ends.
const uint8_t *bandsOf(Context &context, const Pattern &pattern);

} // namespace sparse_mlir::runtime
