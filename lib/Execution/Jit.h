#pragma once

#include "mlir/IR/BuiltinOps.h"

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace llvm {
class Module;
class TargetMachine;
namespace orc {
class LLJIT;
} // namespace orc
} // namespace llvm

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

/// Defines the `kVectorMathPrefix` functions that `module` declares, by calls of SLEEF.
void defineVectorMath(llvm::Module &module, const llvm::TargetMachine &machine);

} // namespace sparse_mlir::compiler
