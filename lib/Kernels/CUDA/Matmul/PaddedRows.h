// Rows of an odd width are gathered faster from a copy that is padded to whole packs.
#pragma once

#include "sparse-mlir/Kernels/Core/Backend.h"

namespace sparse_mlir::kernels::cuda {

/// `features`, rounded up to whole packs if `gathers` reads of `rows` rows repay the copy.
int64_t paddedFeatures(DType dtype, int64_t features, int64_t rows, int64_t gathers);

/// A scratch copy of `[rows, features]` elements as `[rows, padded]`, filled up with zeros.
const void *padRows(Stream &stream, DType dtype, const void *data, int64_t rows, int64_t features,
                    int64_t padded);

} // namespace sparse_mlir::kernels::cuda
