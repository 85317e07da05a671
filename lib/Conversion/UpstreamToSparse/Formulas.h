// The elementwise ops of `arith`, `math` and `complex`, on tensors that broadcast.
#pragma once

#include "Emitter.h"

namespace sparse_mlir::compiler::upstream {

/// What `op` gives for these tensors in place of its operands. Fails if it has no formula.
Value formula(Emitter &emit, Operation *op, ValueRange operands);
/// The op of `sparse` that means the same as `op`, or nothing.
StringRef counterpartOf(Operation *op);

/// Converts as `arith` does: a signed integer that is too large wraps.
Value convertSigned(Emitter &emit, Value value, Type element);
Value floorDivide(Emitter &emit, Value a, Value b);

} // namespace sparse_mlir::compiler::upstream
