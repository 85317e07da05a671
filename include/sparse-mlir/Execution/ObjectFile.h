// A graph compiled ahead of time. Nothing of MLIR or LLVM shows in this header.
#pragma once

#include "sparse-mlir/Support/ValueType.h"

namespace sparse_mlir {

struct ObjectOptions {
  std::string device = "cpu";
  bool optimize = true;
  std::string precision = "full";
  /// The object's one symbol: a C function that returns its `runtime::CompiledModule`.
  std::string symbol;
};

/// Position-independent code for every processor of this machine's architecture.
struct ObjectFile {
  std::string bytes;
  std::vector<Signature> functions;

  /// Takes and fails as `Executable::compile` does, but compiles every public function.
  static ObjectFile compile(std::string_view graph, const std::string &name,
                            const ObjectOptions &options);
};

} // namespace sparse_mlir
