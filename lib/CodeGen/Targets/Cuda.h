// An NVIDIA GPU as a target of generated code.
#pragma once

#include "CodeGen/Scalar/Lanes.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace sparse_mlir::compiler {

/// Writes the one kernel of a module, whose parameters are all 64 bits wide. Its vectors are the
/// elements of one thread.
class CudaTarget : public Target {
public:
  static constexpr unsigned kLanes = 4;

  CudaTarget(llvm::Module &module, size_t parameterCount);

  llvm::Value *callMath(llvm::StringRef name, llvm::ArrayRef<llvm::Value *> operands) override;
  llvm::Value *roundToBFloat16(llvm::Value *floats) override;

protected:
  /// Of a whole vector in memory.
  static llvm::Align alignment(DType dtype);

  llvm::BasicBlock *newBlock();
  llvm::Value *toPointer(llvm::Value *word);
  /// In the whole grid.
  llvm::Value *threadIndex();

  /// Gives what the branch that was taken gives, if they give values.
  llvm::Value *ifThenElse(Mask condition, llvm::function_ref<llvm::Value *()> yes,
                          llvm::function_ref<llvm::Value *()> no);
  void ifThen(Mask condition, llvm::function_ref<void()> body);

  /// All threads of a warp must come to these together.
  Mask anyOfWarp(Mask condition);
  /// The `f32` or `f64` of the thread whose number differs in the bits of `distance`.
  llvm::Value *shuffleXor(llvm::Value *number, unsigned distance);

  llvm::Function *function_;
};

} // namespace sparse_mlir::compiler
