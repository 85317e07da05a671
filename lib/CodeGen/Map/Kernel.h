// One generator for the body of a `plan.fused`, and a frame around it for each kind of device.
#pragma once

#include "sparse-mlir/Dialect/Plan/IR/Ops.h"

namespace sparse_mlir::compiler {

class Target;
struct Lanes;

/// The region of a `plan.fused`, as a function of the operands that it reads as data.
class KernelBody {
public:
  /// Fails if the region holds something else than it may.
  explicit KernelBody(FusedOp op);

  struct Input {
    BlockArgument argument;
    DType dtype;
    /// Of rank 0, and so the same for all elements.
    bool isUniform;
  };
  struct Output {
    /// What is written, or else summed.
    Value value;
    /// As it is written or summed.
    DType dtype;
    /// The operands that decide its shape; see `FusedOperands.h`.
    int64_t depends;
    /// The operand with the sizes it is summed to, or -1.
    int64_t summedTo;
  };
  /// Two sets of operands whose shapes `op` broadcasts.
  struct Join {
    Operation *op;
    int64_t lhs, rhs;
  };

  SmallVector<Lanes, 4> emit(Target &target, ArrayRef<Lanes> values) const;

  SmallVector<Input> inputs;
  SmallVector<Output> outputs;
  SmallVector<Join> joins;
  int rank = 0;

private:
  Block &block_;
};

/// LLVM IR for a `kernels::BlockFunction`, for no processor in particular.
std::string emitHostKernel(const KernelBody &body);
/// LLVM IR for NVPTX, which takes little time, and from that PTX, which takes more.
std::string emitCudaKernel(const KernelBody &body);
std::string compileToPtx(const std::string &ir);

} // namespace sparse_mlir::compiler
