// What the attributes of an op mean, for its verifier and its lowering alike. These `fail` on an
// attribute that does not fit the operands.
#pragma once

#include "sparse-mlir/Dialect/Sparse/IR/Dialect.h"

namespace sparse_mlir::compiler {

/// Counts a negative axis from the end.
int resolveAxis(int64_t axis, int rank);
/// The `axis` attribute of `op`, or `absent`.
int64_t axisOf(Operation *op, int64_t absent);
/// How many 1s PaddlePaddle's `axis` rule puts after an operand of `rank`, among operands of up to
/// `highest`.
int trailingOnes(int64_t axis, int rank, int highest);
/// For each dimension, whether the `axes` of a reduction name it.
SmallVector<bool> reducedAxes(Operation *op);
/// The axis of `softmax` or `log_softmax`.
int softmaxAxis(Operation *op);
/// The permutation of a `transpose`, over all dimensions.
SmallVector<int64_t> permutationOf(Operation *op);
/// Whether the `[N, 1]` index of a gather or scatter counts as `[N]`.
bool dropsIndexColumn(const ValueType &input, const ValueType &index, const ValueType &gathered);
/// The arguments that a `grad` or `vjp` differentiates for.
SmallVector<int64_t> differentiatedArguments(Operation *op);

} // namespace sparse_mlir::compiler
