// The names by which generated kernels and their loaders meet.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace sparse_mlir::compiler {

/// The function in a kernel's code.
constexpr llvm::StringLiteral kKernelName = "kernel";
/// CPU kernels declare such functions, followed by a name from C's `math.h`, a dot and an element
/// type, on vectors. The JIT defines them for the processor it runs on.
constexpr llvm::StringLiteral kVectorMathPrefix = "vector_math.";

} // namespace sparse_mlir::compiler
