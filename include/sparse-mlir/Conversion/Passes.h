// `--sparse-to-runtime` leaves what the runtime needs beside the code in one module attribute:
//
//   sparse.program = {abi, device, entries = [{name, symbol, location, type}], sites = [...],
//                     kernels = [{code, summed, rank}]}
//
// A site mirrors `runtime::Site`. A kernel's code is LLVM IR for the CPU, and PTX for CUDA.
#pragma once

#include "sparse-mlir/Dialect/Plan/Transforms/Transforms.h"

namespace sparse_mlir::compiler {

constexpr llvm::StringLiteral kProgram = "sparse.program";
/// The function in a kernel's code.
constexpr llvm::StringLiteral kKernelName = "kernel";
/// CPU kernels declare such functions, followed by a name from C's `math.h`, a dot and an element
/// type, on vectors. The JIT defines them for the processor it runs on.
constexpr llvm::StringLiteral kVectorMathPrefix = "vector_math.";

/// `file:line:column`.
std::string describeLocation(Location location);

} // namespace sparse_mlir::compiler
