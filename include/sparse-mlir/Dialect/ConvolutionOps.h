#pragma once

#include "sparse-mlir/Dialect/Sparse/IR/Dialect.h"
#include "sparse-mlir/Support/Window.h"

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/ConvolutionOps.h.inc"

namespace sparse_mlir::compiler {

/// Each fails on attributes that make no sense.
Window windowOf(ConvOp op);
Window windowOf(MaxPoolOp op);

} // namespace sparse_mlir::compiler
