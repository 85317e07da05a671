// `fromCoo` and `fromCsr` for indices that may come again. If a recent call had equal ones, these
// give its very pattern, so that neither the sort nor any plan of that pattern is made again.
#pragma once

#include "sparse-mlir/Runtime/Plans/Construct.h"

namespace sparse_mlir::runtime {

/// `asker` is the address of something of the op's own that is at least two bytes long. Without
/// one, a pattern is kept only once its indices have come twice.
GroupedPattern assembleCoo(Context &context, const Tensor &coords, const Shape &shape,
                           const void *asker = nullptr);
GroupedPattern assembleCsr(Context &context, const Tensor &offsets, const Tensor &columns,
                           const Shape &shape, const void *asker = nullptr);
Ref<Pattern> assembleRanges(Context &context, const Tensor &starts, const Tensor &ends,
                            const Shape &shape, const void *asker);

} // namespace sparse_mlir::runtime
