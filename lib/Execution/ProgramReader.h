// Reads the `sparse.program` attribute of a lowered module.
#pragma once

#include "sparse-mlir/Conversion/RuntimeToLLVM.h"
#include "sparse-mlir/Dialect/Plan/IR/Ops.h"
#include "sparse-mlir/Execution/Executable.h"
#include "sparse-mlir/Runtime/Core/Run.h"

namespace sparse_mlir::compiler {

struct LoweredProgram {
  struct Entry {
    Signature signature;
    Sharding sharding;
    std::string symbol;
  };
  std::vector<Entry> entries;
  /// For the CPU, a kernel's `ptx` is empty and its LLVM IR is in `hostKernels`.
  runtime::Program program;
  std::vector<std::string> hostKernels;
};

/// Fails if the module was lowered for another version or another kind of device.
LoweredProgram readProgram(ModuleOp module, StringRef device);

/// Fails unless a graph that was lowered for this version of the ABI can run.
void requireAbi(int64_t abi);

} // namespace sparse_mlir::compiler
