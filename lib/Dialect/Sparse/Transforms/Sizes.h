#pragma once

#include "sparse-mlir/Dialect/Plan/IR/GraphBuilder.h"

namespace sparse_mlir::compiler::sparse {

/// The shape that operands for `sizes` give the result of `op`.
SizeList sizesAskedFor(GraphBuilder &builder, Operation *op, ValueRange sizes);

} // namespace sparse_mlir::compiler::sparse
