// The generator of kernels on edges.
#pragma once

#include "sparse-mlir/Dialect/Plan/IR/Ops.h"

namespace sparse_mlir::compiler {

/// LLVM IR for a `kernels::EdgeFunction`, for no processor in particular.
std::string emitHostEdgeKernel(EdgeMapOp op);

} // namespace sparse_mlir::compiler
