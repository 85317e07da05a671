// Patterns made by choosing, joining and renumbering the entries of others. Each function that has
// the name of a `plan` op does what that does, and fails like it.
#pragma once

#include "Picks.h"
#include "sparse-mlir/Kernels/Selection/Reindex.h"
#include "sparse-mlir/Runtime/Plans/Construct.h"

namespace sparse_mlir::runtime {

/// `asker` is any address that tells one op from the others. Its first range is cached, and others
/// if they soon come again.
PickedPattern slice(Context &context, Pattern &pattern, int axis, const Progression &range,
                    const void *asker = nullptr);
PickedPattern gather(Context &context, const Pattern &pattern, int axis, const Tensor &index);
PickedPattern broadcast(Context &context, Pattern &pattern, const Shape &shape);
PickedPattern concatenate(Context &context, std::span<Pattern *const> parts, int axis);
PickedPattern diagonal(Context &context, Pattern &matrices, int64_t offset);

GroupedPattern scatter(Context &context, const Pattern &pattern, int axis, const Tensor &index,
                       int64_t size);
GroupedPattern collapse(Context &context, const Pattern &pattern, const Shape &axes);

Ref<Pattern> reshape(Context &context, Pattern &pattern, const Shape &shape);
Ref<Pattern> embed(Context &context, const Pattern &vectors, const Shape &shape, int64_t offset);
Ref<Pattern> full(Context &context, const Shape &shape);
Ref<Pattern> members(Context &context, const Grouping &grouping);

// The helpers of the functions above.

/// Whether an array for each of `places` costs little beside one for each of `entries`.
inline bool areFew(double places, double entries) { return places <= 4 * entries; }

/// The pattern's rows and columns. Derived rows stay in the plan cache for the next use.
PatternArrays entriesOf(Context &context, const Pattern &pattern, DType type);

/// An index with its negative elements wrapped, if they may be. A bad one is reported, and becomes
/// 0.
Ref<Tensor> checkedIndex(Context &context, const Tensor &index, int64_t size, bool wraps = true);

/// `count` indices of `type`; see `ReindexKernels::shift`.
Ref<Tensor> shifted(Context &context, kernels::Array from, int64_t stride, int64_t delta,
                    int64_t count, DType type);

/// The array from its element `first` on.
inline kernels::Array from(kernels::Array array, int64_t first) {
  return {array.as<char>() + first * sizeOf(array.dtype), array.dtype};
}

/// Room for `count` runs of entries, in scratch memory.
inline kernels::Runs borrowRuns(Context &context, int64_t count) {
  return {count, context.stream().scratch<int64_t>(count),
          context.stream().scratch<int64_t>(count + 1)};
}

/// Gives the entries new coordinates along `axis`. They need rows unless that is the last axis. The
/// arrays that do not change are shared.
PatternArrays renumber(Context &context, PatternArrays entries, int axis,
                       const kernels::Renumbering &renumbering);

} // namespace sparse_mlir::runtime
