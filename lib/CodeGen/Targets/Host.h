// The CPU as a target of generated code.
#pragma once

#include "CodeGen/Scalar/Lanes.h"

namespace sparse_mlir::compiler {

/// Its vectors have `groups` times `kernels::kBlockLanes` lanes, whatever the processor; LLVM
/// splits them.
class HostTarget final : public Target {
public:
  explicit HostTarget(llvm::Module &module, unsigned groups = 1);

  llvm::Value *callMath(llvm::StringRef name, llvm::ArrayRef<llvm::Value *> operands) override;

  /// Whether `callMath` has emitted a polynomial.
  bool hasPolynomials = false;

private:
  llvm::Value *power(Real x, Real y);
  llvm::Value *callLibrary(llvm::StringRef name, llvm::ArrayRef<llvm::Value *> operands);

  llvm::Module &module_;
};

} // namespace sparse_mlir::compiler
