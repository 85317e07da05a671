// What the ops that multiply matrices share.
#pragma once

#include "Runtime/Core/SizeChecks.h"
#include "sparse-mlir/Kernels/Matmul/Sddmm.h"
#include "sparse-mlir/Kernels/Matmul/Spmm.h"
#include "sparse-mlir/Runtime/Core/Context.h"
#include "sparse-mlir/Runtime/Core/Pattern.h"

namespace sparse_mlir::runtime {

/// The factor whose rows `pattern`'s columns select: `dense`, of the shape `parts`, broadcast to
/// `batch`. It is copied only if a part of its batch stretches. Valid until the current op ends.
kernels::GatheredOperand gatheredOperand(Context &context, const Pattern &pattern,
                                         const Tensor &dense, const DenseRows &parts,
                                         const Shape &batch);

/// What a product does to each result: `bias` may be null. Valid until the current op ends.
kernels::Epilogue epilogueOf(Context &context, const Tensor *bias, bool relu,
                             const Shape &resultShape);

/// Runs `problem`, which is about `pattern`, with the plans that the device wants.
void multiplyRows(Context &context, const Pattern &pattern, const kernels::SpmmProblem &problem);
/// Likewise, and fills in what `problem` needs of the pattern.
void sampleRows(Context &context, const Pattern &pattern, kernels::SddmmProblem problem);

} // namespace sparse_mlir::runtime
