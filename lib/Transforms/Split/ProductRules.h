// Products of two sparse values, for the rules of the ops that come to one.
#pragma once

#include "Splitter.h"

namespace sparse_mlir::compiler {

/// At most one of the two is a vector.
Parts sparseProduct(Splitter &splitter, const Parts &lhs, const Parts &rhs);

/// If `original` is a sparse product that is only ever masked, its values computed at `mask` alone.
/// Otherwise null.
Value sparseProductAt(Splitter &splitter, Value original, Value mask);

} // namespace sparse_mlir::compiler
