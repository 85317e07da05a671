// The dialect of calls into the runtime. See `dialects/Runtime`.
#pragma once

#include "sparse-mlir/Dialect/Plan/IR/Ops.h"

#include "sparse-mlir/Dialect/Runtime/IR/Dialect.h.inc"
#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Runtime/IR/Ops.h.inc"

namespace sparse_mlir::compiler::rt {

/// On a module in this dialect: the kind of device that its kernels were generated for.
constexpr llvm::StringLiteral kDevice = "runtime.device";

} // namespace sparse_mlir::compiler::rt
