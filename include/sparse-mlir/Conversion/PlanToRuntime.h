#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace sparse_mlir::compiler {

/// Plans the memory, and turns each op of `plan` into a call, and each fused region into a kernel
/// for `device`.
mlir::LogicalResult convertToRuntime(mlir::ModuleOp module, llvm::StringRef device, bool reuse,
                                     llvm::StringRef precision);

/// `file:line:column`.
std::string describeLocation(mlir::Location location);
/// The op that the user wrote at `location`, if that is still known.
llvm::StringRef sourceOpOf(mlir::Location location, llvm::StringRef fallback);

} // namespace sparse_mlir::compiler
