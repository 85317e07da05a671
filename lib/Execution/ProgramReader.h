// Reads the `sparse.program` attribute of a lowered module.
#pragma once

#include "sparse-mlir/Conversion/Passes.h"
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

} // namespace sparse_mlir::compiler
