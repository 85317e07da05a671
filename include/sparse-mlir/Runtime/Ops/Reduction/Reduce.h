#pragma once

#include "sparse-mlir/Kernels/Reduction/Reduce.h"
#include "sparse-mlir/Runtime/Core/Context.h"

namespace sparse_mlir::runtime {

/// For an attribute `reduce` whose choices are `max`, `min` and perhaps `sum`.
template <class Choice>
kernels::Reduction reductionOf(Choice reduce) {
  if (reduce == Choice::Max)
    return kernels::Reduction::Max;
  return reduce == Choice::Min ? kernels::Reduction::Min : kernels::Reduction::Sum;
}

/// Reduces along the dimensions in which `shape` broadcasts to `x`'s. Shares `x`'s memory if there
/// is nothing to reduce.
Ref<Tensor> reduceTo(Context &context, const Tensor &x, const Shape &shape,
                     kernels::Reduction reduction = kernels::Reduction::Sum);

} // namespace sparse_mlir::runtime
