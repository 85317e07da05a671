// `--sparse-to-llvm` leaves what the runtime needs beside the code in one module attribute:
//
//   sparse.program = {abi, device, entries = [{name, symbol, location, type}], sites = [...],
//                     kernels = [{code, summed, rank}]}
//
// A site mirrors `runtime::Site`. A kernel's code is LLVM IR for the CPU, and PTX for CUDA.
#pragma once

#include "sparse-mlir/Conversion/PlanToRuntime.h"

namespace sparse_mlir::compiler {

constexpr llvm::StringLiteral kProgram = "sparse.program";

/// Turns the ops of `runtime` into calls of the C ABI, every object into a pointer, and the rest
/// into the LLVM dialect.
mlir::LogicalResult convertToLLVM(mlir::ModuleOp module);

} // namespace sparse_mlir::compiler
