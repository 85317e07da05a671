#pragma once

#include "mlir/IR/BuiltinOps.h"

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace sparse_mlir::compiler {

/// Machine code for this processor: a lowered module and its CPU kernels.
class Jit {
public:
  Jit(mlir::ModuleOp module, std::span<const std::string> kernels);
  ~Jit();

  void *kernel(size_t index) const;
  void *function(const std::string &symbol) const;

private:
  std::unique_ptr<llvm::orc::LLJIT> jit_;
};

} // namespace sparse_mlir::compiler
