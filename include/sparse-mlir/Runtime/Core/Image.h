// What `sparse-compile` puts into a library, and the C interface takes out of it.
#pragma once

#include "sparse-mlir/Runtime/Core/Run.h"

namespace sparse_mlir::runtime {

/// CPU kernels are compiled once for each of these, and the best that the processor has is used.
enum class InstructionSet : uint8_t { Baseline, Avx2, Avx512 };

/// All of a lowered graph but its machine code.
struct Image {
  /// `cpu` or `cuda`.
  std::string device;
  std::vector<Signature> functions;
  Program program;
  /// The functions of the runtime and of SLEEF that the code calls.
  std::vector<std::string> imports;
};

/// The C interface's `sparse_module`. The code reaches its imports through a table, so it loads
/// beside any runtime, and one that cannot run it can say why.
struct CompiledModule {
  int64_t abiVersion;
  const char *image;
  int64_t imageBytes;
  /// The entry point of each function.
  const EntryPoint *entries;
  /// `[instruction set, kernel]`, for the CPU.
  const kernels::BlockFunction *kernels;
  /// The address of each import, which the runtime fills in.
  void **imports;
};

std::string serialize(Image image);
Image deserialize(std::string_view bytes);

} // namespace sparse_mlir::runtime
