// Sparse products by the quickest of three ways: by rows, on dense tiles with the remainder by
// rows, or as one dense product.
#pragma once

#include "Products.h"

namespace sparse_mlir::runtime {

/// `problem` is about `pattern` and `values`.
void multiplySparse(Context &context, const Pattern &pattern, const Tensor &values,
                    const kernels::SpmmProblem &problem, bool allowsTf32);
/// Makes the result, and fills in what `problem` needs of it and of the pattern.
Ref<Tensor> sampleProduct(Context &context, const Pattern &pattern, kernels::SddmmProblem problem,
                          const Shape &resultShape, bool allowsTf32);

} // namespace sparse_mlir::runtime
