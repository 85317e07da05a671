// What each elementwise op computes. `name` is the op's, without the dialect.
#pragma once

#include "Lanes.h"
#include "sparse-mlir/Dialect/Sparse/IR/Dialect.h"

namespace sparse_mlir::compiler {

/// The result of `op`, not yet rounded if it is of a half type.
Lanes emitElementwise(Target &target, Operation *op, ArrayRef<Lanes> operands);
Lanes emitComplex(Target &target, StringRef name, ArrayRef<Lanes> operands);
Lanes emitSum(Target &target, Lanes a, Lanes b);

} // namespace sparse_mlir::compiler
